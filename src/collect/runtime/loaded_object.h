/* Asks the dynamic loader which program or library holds an address. Signal-safe. */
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

bool loaded_object_at(uintptr_t address, LoadedObject *object);
