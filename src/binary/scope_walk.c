#include "binary/scope_walk.h"

#include <dwarf.h>

/* Limits for damaged files, far above what compilers write. */
enum {
    MAX_NESTING = 1000,
    MAX_REFERENCE_HOPS = 16,
};

typedef struct {
    ScopeWalk *result;
    const guint64 *addresses;
    guint count;
    GHashTable *unnamed_counts; /* Of types, by their whole name. */
} Walker;

typedef struct {
    guint32 scope;
    guint32 qualifier;
    guint nesting;
    const char *function; /* The name of the one that a local type is in, or NULL. */
} Surroundings;

/* Offsets repeat between a file and its supplementary file; the mapped bytes do not. */
static guint64 key_of(const Dwarf_Die *die)
{
    return GPOINTER_TO_SIZE(die->addr);
}

guint count_addresses_below(const guint64 *addresses, guint count, guint64 address)
{
    guint low = 0;

    while (low < count) {
        guint middle = low + (count - low) / 2;
        if (addresses[middle] < address)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

Dwarf_Die scope_declaration(Dwarf_Die die)
{
    for (int hops = 0; hops < MAX_REFERENCE_HOPS; hops++) {
        Dwarf_Attribute attribute;
        Dwarf_Die target;
        if ((dwarf_attr(&die, DW_AT_abstract_origin, &attribute) == NULL &&
             dwarf_attr(&die, DW_AT_specification, &attribute) == NULL) ||
            dwarf_formref_die(&attribute, &target) == NULL)
            break;
        die = target;
    }
    return die;
}

/* Makes `die` the innermost scope of the addresses in it. NO_ID if there are none. */
static guint32 claim_addresses(Walker *walker, Dwarf_Die *die, guint32 caller, guint64 *entry)
{
    ScopeWalk *result = walker->result;
    guint32 scope = NO_ID;
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;

    for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;) {
        if (start == 0) {
            result->discarded_end = MAX(result->discarded_end, end);
            continue;
        }
        if (*entry == 0)
            *entry = start;

        guint i = count_addresses_below(walker->addresses, walker->count, start);
        for (; i < walker->count && walker->addresses[i] < end; i++) {
            if (scope == NO_ID) {
                scope = result->scopes->len;
                g_array_append_vals(result->scopes, &(DwarfScope){*die, caller}, 1);
            }
            result->innermost[i] = scope;
        }
    }
    return scope;
}

static guint32 enter_function(Walker *walker, Dwarf_Die *die, guint32 qualifier)
{
    ScopeWalk *result = walker->result;
    guint64 entry = 0;
    guint32 scope = claim_addresses(walker, die, NO_ID, &entry);

    if (qualifier != NO_ID)
        id_map_set(result->qualifier_ids, key_of(die), qualifier);
    if (entry != 0) {
        Dwarf_Die declaration = scope_declaration(*die);
        id_map_set(result->entry_ids, key_of(&declaration), result->entries->len);
        g_array_append_val(result->entries, entry);
    }
    return scope;
}

static const char *qualifier_text(const ScopeWalk *walk, guint32 qualifier)
{
    return qualifier != NO_ID ? g_ptr_array_index(walk->qualifiers, qualifier) : "";
}

/* A lambda is a type without a name, and known only by where its operator is. Those of one line
 * are numbered from the second on. */
static void append_unnamed_type(Walker *walker, Dwarf_Die *die, GString *qualifier)
{
    int line = 0;
    if (dwarf_decl_line(die, &line) == 0)
        g_string_append_printf(qualifier, "{type at line %d", line);
    else
        g_string_append(qualifier, "{unnamed type");

    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(walker->unnamed_counts, qualifier->str)) + 1;
    g_hash_table_insert(walker->unnamed_counts, g_strdup(qualifier->str), GUINT_TO_POINTER(count));
    if (count > 1)
        g_string_append_printf(qualifier, " #%u", count);
    g_string_append_c(qualifier, '}');
}

static guint32 enter_named_scope(Walker *walker, Dwarf_Die *die, const Surroundings *around)
{
    GPtrArray *qualifiers = walker->result->qualifiers;
    GString *qualifier = g_string_new(qualifier_text(walker->result, around->qualifier));

    if (around->function != NULL)
        g_string_append_printf(qualifier, "%s::", around->function);
    if (dwarf_diename(die) != NULL)
        g_string_append(qualifier, dwarf_diename(die));
    else if (dwarf_tag(die) == DW_TAG_namespace)
        g_string_append(qualifier, "(anonymous namespace)");
    else
        append_unnamed_type(walker, die, qualifier);

    id_map_set(walker->result->qualifier_ids, key_of(die), qualifiers->len);
    g_ptr_array_add(qualifiers, g_string_free(g_string_append(qualifier, "::"), FALSE));
    return qualifiers->len - 1;
}

/* Updates the surroundings for the children of `die`. FALSE if they cannot hold code. */
static gboolean enter(Walker *walker, Dwarf_Die *die, Surroundings *around)
{
    guint64 entry = 0;

    switch (dwarf_tag(die)) {
    case DW_TAG_subprogram:
        /* Even with no address of its own, it may hold a lambda or an OpenMP body that has. */
        around->scope = enter_function(walker, die, around->qualifier);
        if (dwarf_hasattr(die, DW_AT_declaration))
            return FALSE;
        around->function = dwarf_diename(die);
        return TRUE;
    case DW_TAG_inlined_subroutine:
        if (around->scope != NO_ID)
            around->scope = claim_addresses(walker, die, around->scope, &entry);
        return around->scope != NO_ID;
    case DW_TAG_namespace:
    case DW_TAG_module:
    case DW_TAG_class_type:
    case DW_TAG_structure_type:
    case DW_TAG_union_type:
        around->qualifier = enter_named_scope(walker, die, around);
        around->function = NULL;
        return TRUE;
    case DW_TAG_enumeration_type:
        if (dwarf_diename(die) != NULL)
            enter_named_scope(walker, die, around);
        return FALSE;
    case DW_TAG_lexical_block:
        return TRUE;
    default:
        return FALSE;
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_NESTING. */
static void walk_children(Walker *walker, Dwarf_Die *parent, Surroundings around)
{
    Dwarf_Die child;
    if (around.nesting++ == MAX_NESTING || dwarf_child(parent, &child) != 0)
        return;

    do {
        Surroundings inside = around;
        walker->result->has_types = walker->result->has_types || dwarf_hasattr(&child, DW_AT_type);
        if (enter(walker, &child, &inside))
            walk_children(walker, &child, inside);
    } while (dwarf_siblingof(&child, &child) == 0);
}

ScopeWalk *scope_walk_new(Dwarf_Die *unit, const guint64 *addresses, guint count)
{
    ScopeWalk *walk = g_new0(ScopeWalk, 1);
    walk->scopes = g_array_new(FALSE, FALSE, sizeof(DwarfScope));
    walk->innermost = g_new(guint32, count);
    walk->qualifiers = g_ptr_array_new_with_free_func(g_free);
    walk->qualifier_ids = id_map_new();
    walk->entry_ids = id_map_new();
    walk->entries = g_array_new(FALSE, FALSE, sizeof(guint64));
    for (guint i = 0; i < count; i++)
        walk->innermost[i] = NO_ID;

    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    walk_children(&(Walker){walk, addresses, count, counts}, unit, (Surroundings){NO_ID, NO_ID, 0});
    return walk;
}

void scope_walk_free(ScopeWalk *walk)
{
    g_array_unref(walk->scopes);
    g_free(walk->innermost);
    g_ptr_array_unref(walk->qualifiers);
    id_map_free(walk->qualifier_ids);
    id_map_free(walk->entry_ids);
    g_array_unref(walk->entries);
    g_free(walk);
}

const char *scope_walk_qualifier(const ScopeWalk *walk, Dwarf_Die *declaration)
{
    return qualifier_text(walk, id_map_get(walk->qualifier_ids, key_of(declaration)));
}

char *scope_walk_type_name(const ScopeWalk *walk, Dwarf_Die *type)
{
    const char *qualifier = scope_walk_qualifier(walk, type);
    return *qualifier != '\0' ? g_strndup(qualifier, strlen(qualifier) - strlen("::")) : NULL;
}

guint64 scope_walk_entry(const ScopeWalk *walk, Dwarf_Die *declaration)
{
    guint32 index = id_map_get(walk->entry_ids, key_of(declaration));
    return index != NO_ID ? g_array_index(walk->entries, guint64, index) : 0;
}
