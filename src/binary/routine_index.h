/* Which routine an address belongs to, by the symbol table and the unwind tables. */
#pragma once

#include "binary/object_file.h"

typedef struct RoutineIndex RoutineIndex;

typedef struct {
    AddressRange range;
    const char *symbol; /* Mangled; NULL where the file was stripped of it. */
    guint32 position;   /* Among routine_index_symbols(). */
    gboolean is_weak;
    gboolean is_stub; /* In the PLT. */

    /* Of a local symbol: the object file that it came from, counted from 1, and its source. */
    guint source;
    const char *source_name;
} Routine;

/* The index borrows from the file. */
RoutineIndex *routine_index_new(const ObjectFile *file);
void routine_index_free(RoutineIndex *index);

/* Never gives a symbol that merely comes before the address. At worst the range is one byte. */
Routine routine_index_find(const RoutineIndex *index, guint64 address);

/* Sorted by address. Of those at one address, the best known is the last. */
const Routine *routine_index_symbols(const RoutineIndex *index, guint *count);

gboolean routine_index_may_be_fortran(const RoutineIndex *index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RoutineIndex, routine_index_free)
