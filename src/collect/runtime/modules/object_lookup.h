/* The first half of loaded_object_at(). The build takes object_lookup_loader.c where libc has
 * _dl_find_object, which came with glibc 2.35, and else object_lookup_list.c. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Its pointers hold only while the object stays loaded. */
typedef struct {
    uintptr_t start;
    uintptr_t end;
    uintptr_t bias;           /* An address in memory, less the same address in the file. */
    uintptr_t eh_frame_index; /* .eh_frame_hdr, or 0. */
    const char *name;         /* Empty for the program itself. */
    const uint8_t *build_id;
    size_t build_id_size;
} LoadedObject;

/* Fills in all but the build id. For the program itself, the range may be that of one segment. */
bool object_lookup(uintptr_t address, LoadedObject *object);
