/* The first half of loaded_object_at(). The build takes object_lookup_loader.c where libc has
 * _dl_find_object, which came with glibc 2.35, and else object_lookup_list.c. */
#pragma once

#include "collect/runtime/loaded_object.h"

/* Fills in all but the build id. For the program itself, the range may be that of one segment. */
bool object_lookup(uintptr_t address, LoadedObject *object);
