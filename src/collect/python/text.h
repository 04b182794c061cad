/* Copies a Python string as UTF-8. */
#pragma once

#include "collect/python/layout.h"
#include "collect/python/memory.h"

/* One that is too long is cut. An object that cannot be a string makes the memory fail. */
void text_read(const Layout *layout, Memory *memory, uintptr_t object, char *text, size_t capacity);
