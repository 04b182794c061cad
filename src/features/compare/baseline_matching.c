#include "features/compare/baseline_matching.h"

#include "model/order.h"

/* A routine of either run or both. */
typedef struct Routine {
    const Code *code;
    FunctionId id;
    gboolean is_matched;
    gboolean is_on[SIDE_COUNT];
    struct Routine *counterpart; /* Whose number it takes; itself at first. */
    guint32 number;
} Routine;

/* Unmatched routines, whose names differ at most in where they say that the code is. */
typedef struct {
    GPtrArray *sides[SIDE_COUNT];
} Family;

typedef struct {
    GHashTable *by_key;
    gboolean is_by_file;
} Families;

static const Function *function_of(const Routine *routine)
{
    return code_function(routine->code, routine->id);
}

static guint hash_routine(gconstpointer routine)
{
    return g_str_hash(function_of(routine)->name);
}

static gboolean are_equal(gconstpointer first, gconstpointer second)
{
    const Routine *a = first;
    const Routine *b = second;
    return code_compare_functions_across(a->code, a->id, b->code, b->id) == 0;
}

static Routine routine_at(const Query *query, guint position)
{
    FunctionId id = flat_function(query_flat(query), position);
    return (Routine){query->code, id, .number = NO_ID};
}

static void add_side(GHashTable *routines, const Query *query, int side)
{
    for (guint i = 0; i < query_flat(query)->functions->len; i++) {
        Routine wanted = routine_at(query, i);
        Routine *routine = g_hash_table_lookup(routines, &wanted);
        if (routine == NULL) {
            routine = g_memdup2(&wanted, sizeof wanted);
            routine->counterpart = routine;
            g_hash_table_add(routines, routine);
        }
        routine->is_on[side] = TRUE;
        routine->is_matched = routine->is_on[BEFORE] && routine->is_on[AFTER];
    }
}

/* OpenMP bodies and lambdas are named after their lines, which any edit above them moves. */
static char *without_lines(const char *name)
{
    GString *stem = g_string_new(NULL);

    for (const char *mark = NULL; (mark = strstr(name, " line ")) != NULL;) {
        const char *number = mark + strlen(" line ");
        g_string_append_len(stem, name, number - name);
        name = number + strspn(number, G_CSET_DIGITS);
    }
    return g_string_free(g_string_append(stem, name), FALSE);
}

/* A namesake has its origin in its name only while it has no debug information. */
static void drop_origin(char *name)
{
    char *start = strstr(name, FUNCTION_ORIGIN_MARK);
    const char *last = start != NULL ? strchr(start, ']') : NULL;
    if (last != NULL)
        memmove(start, last + 1, strlen(last + 1) + 1);
}

static char *family_key(const Function *function, gboolean is_by_file)
{
    g_autofree char *stem = without_lines(function->name);
    if (is_by_file)
        return g_strjoin("\n", stem, function->file, NULL);

    drop_origin(stem);
    return g_steal_pointer(&stem);
}

static void family_free(gpointer data)
{
    Family *family = data;
    g_ptr_array_unref(family->sides[BEFORE]);
    g_ptr_array_unref(family->sides[AFTER]);
    g_free(family);
}

static void add_to_family(gpointer key, gpointer value, gpointer data)
{
    const Families *families = data;
    Routine *routine = key;
    if (routine->is_matched)
        return;

    g_autofree char *stem = family_key(function_of(routine), families->is_by_file);
    Family *family = g_hash_table_lookup(families->by_key, stem);
    if (family == NULL) {
        family = g_memdup2(&(Family){{g_ptr_array_new(), g_ptr_array_new()}}, sizeof *family);
        g_hash_table_insert(families->by_key, g_steal_pointer(&stem), family);
    }
    g_ptr_array_add(family->sides[routine->is_on[AFTER] ? AFTER : BEFORE], routine);
}

static int compare_places(gconstpointer first, gconstpointer second)
{
    const Routine *a = *(Routine *const *)first;
    const Routine *b = *(Routine *const *)second;

    int order = g_strcmp0(function_of(a)->file, function_of(b)->file);
    if (order == 0)
        order = ORDER_ASCENDING(function_of(a)->line, function_of(b)->line);
    return order != 0 ? order : code_compare_functions_across(a->code, a->id, b->code, b->id);
}

/* As many on each side have moved, and keep their order. Any others can only be compared as one. */
static void match_family(gpointer key, gpointer value, gpointer unused)
{
    Family *family = value;
    GPtrArray *after = family->sides[AFTER];
    gboolean is_even = family->sides[BEFORE]->len == after->len;
    if (family->sides[BEFORE]->len == 0 || after->len == 0)
        return;

    g_ptr_array_sort(family->sides[BEFORE], compare_places);
    g_ptr_array_sort(after, compare_places);
    for (int side = 0; side < SIDE_COUNT; side++) {
        for (guint i = 0; i < family->sides[side]->len; i++) {
            Routine *routine = family->sides[side]->pdata[i];
            routine->counterpart = after->pdata[is_even ? i : 0];
            routine->is_matched = TRUE;
        }
    }
}

static void match_moved(GHashTable *routines, gboolean is_by_file)
{
    g_autoptr(GHashTable) by_key =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, family_free);
    g_hash_table_foreach(routines, add_to_family, &(Families){by_key, is_by_file});
    g_hash_table_foreach(by_key, match_family, NULL);
}

static guint32 *number_side(GHashTable *routines, const Query *query, guint32 *count)
{
    guint32 *numbers = g_new0(guint32, query->code->functions->len);

    for (guint i = 0; i < query_flat(query)->functions->len; i++) {
        Routine wanted = routine_at(query, i);
        const Routine *own = g_hash_table_lookup(routines, &wanted);
        if (own->counterpart->number == NO_ID)
            own->counterpart->number = (*count)++;
        numbers[wanted.id] = own->counterpart->number;
    }
    return numbers;
}

void baseline_match_routines(const Query *const sides[SIDE_COUNT], guint32 *numbers[SIDE_COUNT])
{
    g_autoptr(GHashTable) routines = g_hash_table_new_full(hash_routine, are_equal, g_free, NULL);
    add_side(routines, sides[AFTER], AFTER);
    add_side(routines, sides[BEFORE], BEFORE);

    /* First those that have moved within their file, and then those whose file has moved. */
    match_moved(routines, TRUE);
    match_moved(routines, FALSE);

    guint32 count = 0;
    numbers[AFTER] = number_side(routines, sides[AFTER], &count);
    numbers[BEFORE] = number_side(routines, sides[BEFORE], &count);
}
