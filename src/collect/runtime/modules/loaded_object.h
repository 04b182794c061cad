/* Asks the dynamic loader which program or library holds an address. Signal-safe. */
#pragma once

#include "collect/runtime/modules/object_lookup.h"

bool loaded_object_at(uintptr_t address, LoadedObject *object);

/* Its address, or 0. */
uintptr_t loaded_object_dynamic_section(const LoadedObject *object);
