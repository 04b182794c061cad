/* Finds the function, and the chain of inlined calls, around each of many addresses.
 * One walk over a compilation unit serves them all; asking libdw for each takes minutes. */
#pragma once

#include "model/id_map.h"

#include <elfutils/libdw.h>

/* A function's code, or an inlined call within it. */
typedef struct {
    Dwarf_Die die;
    guint32 caller; /* The scope that it is inlined into, or NO_ID. */
} DwarfScope;

typedef struct {
    GArray *scopes;
    guint32 *innermost; /* A scope or NO_ID for each address. */
    GPtrArray *qualifiers;
    IdMap *qualifier_ids;
    IdMap *entry_ids;
    GArray *entries;
    gboolean has_types; /* Under -g1 there are none, nor any parameters. */

    /* The linker leaves the functions that it has discarded at address 0, with their lines. libdw
     * sorts those in among the lines of the real code below this address. */
    guint64 discarded_end;
} ScopeWalk;

/* `addresses` are sorted. */
ScopeWalk *scope_walk_new(Dwarf_Die *unit, const guint64 *addresses, guint count);
void scope_walk_free(ScopeWalk *walk);

/* The entry that declares a function, behind all of its copies and its definition. */
Dwarf_Die scope_declaration(Dwarf_Die die);

/* The namespaces, classes or module around a declaration, as "outer::inner::"; else "". */
const char *scope_walk_qualifier(const ScopeWalk *walk, Dwarf_Die *declaration);

/* Of a class or an enumeration, with all that is around it; NULL for any other type. */
char *scope_walk_type_name(const ScopeWalk *walk, Dwarf_Die *type);

/* An address in a copy of the function that is not inlined; 0 if the unit has none. */
guint64 scope_walk_entry(const ScopeWalk *walk, Dwarf_Die *declaration);

/* The number of sorted addresses that are lower than `address`. */
guint count_addresses_below(const guint64 *addresses, guint count, guint64 address);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScopeWalk, scope_walk_free)
