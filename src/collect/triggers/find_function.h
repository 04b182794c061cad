/* Finds a function by name among the program and the libraries that it has started with. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Returns how many copies the first file that has any has; `capacity` of them are stored. */
size_t find_function(const char *name, uintptr_t *addresses, size_t capacity);
