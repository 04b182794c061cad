/* Numbers the routines that are in no ELF file: those of scripts, and generated ones. Each gets a
 * module id of its own, and its name is copied. Signal-safe and lock-free. */
#pragma once

#include "collect/runtime/modules/modules.h"
#include "collect/runtime/system/hash.h"

enum {
    NAMED_ROUTINES_FIRST_ID = MODULES_CAPACITY,
    NAMED_ROUTINES_END_ID = 1 << (64 - CODE_ADDRESS_OFFSET_BITS),
};

typedef struct {
    uint32_t flags; /* CaptureModuleFlags. */
    uint32_t first_line;
    const char *name;
    const char *path;
} NamedRoutine;

/* `path_hash` is hash_text(0, path), which many routines share. */
static inline uint64_t named_routines_fingerprint(const NamedRoutine *routine, uint64_t path_hash)
{
    return hash_mix(hash_text(path_hash, routine->name), routine->first_line);
}

/* Gives CAPTURE_MODULE_NONE once the table is full. */
uint32_t named_routines_add(const NamedRoutine *routine, uint64_t fingerprint);

void named_routines_describe(uint32_t id, CaptureModule *module);
