/* Reads from a library's relocations where the loader has sent its calls of other libraries. */
#pragma once

#include <stdbool.h>

/* Returns true to stop. A call that is bound lazily, and not yet made, points into the library. */
typedef bool (*ImportVisitor)(const char *name, const void *function, void *data);

/* `library` is a handle from dlopen. True if the visitor has stopped it. */
bool imports_visit(void *library, ImportVisitor visit, void *data);
