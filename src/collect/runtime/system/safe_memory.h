/* Reads of the process's own memory at addresses that may be wrong. Signal-safe. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* For the aligned word that holds the address. */
bool safe_memory_is_readable(uintptr_t address);

/* Also for memory that another thread may unmap meanwhile. */
bool safe_memory_copy(void *copy, uintptr_t address, size_t size);
