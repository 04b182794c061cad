/* Looks a name up in one loaded object, as dlsym would, but without the loader's lock.
 * Signal-safe. */
#pragma once

#include "collect/runtime/modules/loaded_object.h"

typedef struct {
    uintptr_t address; /* 0 if the object does not define it. */
    size_t size;
} ExportedSymbol;

ExportedSymbol exported_symbol(const LoadedObject *object, const char *name);
