/* What the loader will write into the slots of a file's table of addresses. */
#pragma once

#include "binary/object_file.h"

typedef struct Relocations Relocations;

typedef struct {
    const char *symbol; /* NULL for an address within the file. */
    guint64 address;    /* Then that address, or that of the routine that chooses one. */
} SlotContent;

/* They borrow from the file. */
Relocations *relocations_new(const ObjectFile *file);
void relocations_free(Relocations *relocations);

/* NULL if the loader leaves the slot alone. */
const SlotContent *relocations_find(const Relocations *relocations, guint64 slot);

/* The address within the file that a slot will hold, or 0. */
guint64 relocations_read_address(const Relocations *relocations, guint64 slot);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Relocations, relocations_free)
