#include "binary/routine_names.h"

#include "binary/demangle.h"
#include "binary/shared_code.h"
#include "binary/symbol_parts.h"

#define UNKNOWN_SOURCE "unit"

struct RoutineNames {
    const Routine *symbols;
    guint count;
    gboolean may_be_fortran;
    Strings *strings;

    /* By symbol, and NULL until they are asked for. */
    const char **own;
    const char **shared; /* "" where it is not. */

    /* Chains of the symbols that may be namesakes, by address; made when first needed. */
    IdMap *first_by_hash;
    guint32 *next;
};

/* A symbol among those that may be its namesakes. */
typedef struct {
    guint32 position;
    SymbolParts parts;
    char *name;     /* Of its stem. */
    guint source;   /* That of its function. */
    char *identity; /* Equal for the symbols of one function. */
} Member;

/* Equal for all that can have one name, without demangling every symbol. C++ marks a static
 * function with an L, and Fortran appends an underscore. */
static guint64 hash_of(const Routine *routine)
{
    const char *stem = routine->symbol;
    g_auto(SymbolParts) parts = {0};
    if (strpbrk(stem, ".@") != NULL) {
        parts = symbol_parts_split(stem);
        stem = parts.stem;
    }

    guint64 hash = 0;
    gsize length = symbol_length_without_hash(stem, strlen(stem));
    for (gsize i = 0; i < length; i++) {
        if (stem[i] != 'L' && stem[i] != '_')
            hash = hash * 1099511628211U + (guchar)stem[i];
    }
    return hash >> 1;
}

static void make_chains(RoutineNames *names)
{
    names->first_by_hash = id_map_new();
    names->next = g_new(guint32, names->count);

    for (guint i = names->count; i-- > 0;) {
        if (names->symbols[i].is_stub)
            continue;
        guint64 hash = hash_of(&names->symbols[i]);
        names->next[i] = id_map_get(names->first_by_hash, hash);
        id_map_set(names->first_by_hash, hash, i);
    }
}

static char *identity_of(const Member *member, guint source)
{
    /* The variants of a constructor have one name, and instances of a Rust function do too. */
    const char *stem = member->parts.stem;
    const char *hash = stem + symbol_length_without_hash(stem, strlen(stem));
    return g_strdup_printf("%u %s %s %s", source, member->parts.number, hash, member->name);
}

static void clear_member(gpointer data)
{
    Member *member = data;
    symbol_parts_clear(&member->parts);
    g_free(member->name);
    g_free(member->identity);
}

/* Where C's solve stands beside Fortran's solve_, the underscore has to stay. */
static gboolean has_twin_in_c(const RoutineNames *names, const GArray *members,
                              const Member *member)
{
    const char *stem = member->parts.stem;
    for (guint i = 0; g_str_has_suffix(stem, "_") && i < members->len; i++) {
        const Member *other = &g_array_index(members, Member, i);
        if (strlen(other->parts.stem) + 1 == strlen(stem) &&
            g_str_has_prefix(stem, other->parts.stem) &&
            names->symbols[other->position].range.start !=
                names->symbols[member->position].range.start)
            return TRUE;
    }
    return FALSE;
}

static GArray *list_members(const RoutineNames *names, guint32 first)
{
    GArray *members = g_array_new(FALSE, FALSE, sizeof(Member));
    g_array_set_clear_func(members, clear_member);

    for (guint32 i = first; i != NO_ID; i = names->next[i]) {
        const Routine *routine = &names->symbols[i];
        Member member = {i, symbol_parts_split(routine->symbol), .source = routine->source};
        g_array_append_val(members, member);
    }
    for (guint i = 0; i < members->len; i++) {
        Member *member = &g_array_index(members, Member, i);
        member->name = demangle_stem(
            member->parts.stem, names->may_be_fortran && !has_twin_in_c(names, members, member));
        member->identity = identity_of(member, member->source);
    }
    return members;
}

/* A clone is local. It is the global function's, unless its own file has one of that name. */
static void give_clones_to_globals(GArray *members)
{
    g_autoptr(GHashTable) originals = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < members->len; i++) {
        if (!g_array_index(members, Member, i).parts.is_derived)
            g_hash_table_add(originals, g_array_index(members, Member, i).identity);
    }

    for (guint i = 0; i < members->len; i++) {
        Member *member = &g_array_index(members, Member, i);
        g_autofree char *global = identity_of(member, 0);
        if (!g_hash_table_contains(originals, member->identity) &&
            g_hash_table_contains(originals, global)) {
            g_free(member->identity);
            member->identity = g_steal_pointer(&global);
            member->source = 0;
        }
    }
}

/* How many functions share a key, and which of them each is. */
typedef struct {
    GHashTable *counts;   /* By key. */
    GHashTable *ordinals; /* By identity, from 1. */
} Census;

static Census census_new(void)
{
    return (Census){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                    g_hash_table_new(g_str_hash, g_str_equal)};
}

static void census_clear(Census *census)
{
    g_hash_table_unref(census->counts);
    g_hash_table_unref(census->ordinals);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Census, census_clear)

static guint number_in(GHashTable *numbers, const char *key)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key));
}

static void census_add(Census *census, const char *key, const Member *member)
{
    if (g_hash_table_contains(census->ordinals, member->identity))
        return;

    gpointer count = GUINT_TO_POINTER(number_in(census->counts, key) + 1);
    g_hash_table_insert(census->counts, g_strdup(key), count);
    g_hash_table_insert(census->ordinals, member->identity, count);
}

static gboolean is_local(const Member *member)
{
    const char *stem = member->parts.stem;
    return member->source != 0 || *member->parts.number != '\0' ||
           symbol_length_without_hash(stem, strlen(stem)) < strlen(stem);
}

/* Without the closing bracket. */
static char *name_with_source(const RoutineNames *names, const Member *member)
{
    const char *source =
        member->source != 0 ? names->symbols[member->position].source_name : UNKNOWN_SOURCE;
    return g_strconcat(member->name, FUNCTION_ORIGIN_MARK, text_base_name(source), NULL);
}

static void name_members(RoutineNames *names, const GArray *members)
{
    g_auto(Census) by_name = census_new();
    g_auto(Census) by_source = census_new();

    for (guint i = 0; i < members->len; i++) {
        const Member *member = &g_array_index(members, Member, i);
        g_autofree char *sourced = name_with_source(names, member);
        census_add(&by_name, member->name, member);
        if (is_local(member))
            census_add(&by_source, sourced, member);
    }

    for (guint i = 0; i < members->len; i++) {
        const Member *member = &g_array_index(members, Member, i);
        g_autofree char *sourced = name_with_source(names, member);
        g_autoptr(GString) name = g_string_new(NULL);

        if (!is_local(member) || number_in(by_name.counts, member->name) == 1)
            g_string_assign(name, member->name);
        else if (number_in(by_source.counts, sourced) == 1)
            g_string_printf(name, "%s]", sourced);
        else
            g_string_printf(name, "%s #%u]", sourced,
                            number_in(by_source.ordinals, member->identity));
        g_string_append(name, member->parts.suffix);
        names->own[member->position] = strings_bytes(names->strings, name->str);
    }
}

static void name_with_namesakes(RoutineNames *names, const Routine *routine)
{
    if (names->next == NULL)
        make_chains(names);

    g_autoptr(GArray) members =
        list_members(names, id_map_get(names->first_by_hash, hash_of(routine)));
    give_clones_to_globals(members);
    name_members(names, members);
}

const char *routine_names_get_shared(RoutineNames *names, const Routine *routine)
{
    if (routine->symbol == NULL || routine->is_stub)
        return NULL;

    guint32 position = routine->position;
    if (names->shared[position] == NULL) {
        guint32 first = position;
        while (first > 0 && names->symbols[first - 1].range.start == routine->range.start)
            first--;

        g_autofree char *name =
            shared_code_name(&names->symbols[first], position - first + 1, names->may_be_fortran);
        names->shared[position] = name != NULL ? strings_bytes(names->strings, name) : "";
    }
    return *names->shared[position] != '\0' ? names->shared[position] : NULL;
}

const char *routine_names_get(RoutineNames *names, const Routine *routine)
{
    const char *shared = routine_names_get_shared(names, routine);
    if (shared != NULL)
        return shared;

    if (names->own[routine->position] == NULL && routine->is_stub) {
        g_autofree char *name = demangle(routine->symbol, names->may_be_fortran);
        names->own[routine->position] = strings_bytes(names->strings, name);
    } else if (names->own[routine->position] == NULL) {
        name_with_namesakes(names, routine);
    }
    return names->own[routine->position];
}

RoutineNames *routine_names_new(const RoutineIndex *index)
{
    RoutineNames *names = g_new0(RoutineNames, 1);
    names->symbols = routine_index_symbols(index, &names->count);
    names->may_be_fortran = routine_index_may_be_fortran(index);
    names->strings = g_string_chunk_new(BUFSIZ);
    names->own = g_new0(const char *, names->count);
    names->shared = g_new0(const char *, names->count);
    return names;
}

void routine_names_free(RoutineNames *names)
{
    g_string_chunk_free(names->strings);
    g_free(names->own);
    g_free(names->shared);
    g_clear_pointer(&names->first_by_hash, id_map_free);
    g_free(names->next);
    g_free(names);
}
