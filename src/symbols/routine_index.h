/* Which routine an address belongs to, by the symbol table and the unwind tables. */
#pragma once

#include "symbols/object_file.h"

typedef struct RoutineIndex RoutineIndex;

typedef struct {
    AddressRange range;
    const char *symbol; /* Mangled; NULL where the file was stripped of it. */
} Routine;

/* The index borrows from the file. */
RoutineIndex *routine_index_new(const ObjectFile *file);
void routine_index_free(RoutineIndex *index);

/* Never gives a symbol that merely comes before the address. At worst the range is one byte. */
Routine routine_index_find(const RoutineIndex *index, guint64 address);

gboolean routine_index_has_prefix(const RoutineIndex *index, const char *prefix);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RoutineIndex, routine_index_free)
