#include "analysis/counterparts.h"

#include "model/order.h"

/* The routines of one name and source file, in either run or both. */
typedef struct Routine {
    const Function *function;
    gboolean is_on[SIDE_COUNT];
    struct Routine *counterpart; /* Whose number it takes; itself at first. */
    guint32 number;
} Routine;

/* Routines that are on one side only, and whose names differ at most in line numbers. */
typedef struct {
    GPtrArray *sides[SIDE_COUNT];
} Family;

static guint hash_routine(gconstpointer routine)
{
    return g_str_hash(((const Routine *)routine)->function->name);
}

static gboolean are_equal(gconstpointer first, gconstpointer second)
{
    const Function *a = ((const Routine *)first)->function;
    const Function *b = ((const Routine *)second)->function;
    return strcmp(a->name, b->name) == 0 && g_strcmp0(a->file, b->file) == 0;
}

static const Function *function_in(const Analysis *analysis, guint position)
{
    return code_function(analysis->code,
                         g_array_index(analysis->flat->functions, FunctionId, position));
}

static void add_side(GHashTable *routines, const Analysis *analysis, int side)
{
    for (guint i = 0; i < analysis->flat->functions->len; i++) {
        Routine wanted = {function_in(analysis, i), .number = NO_ID};
        Routine *routine = g_hash_table_lookup(routines, &wanted);
        if (routine == NULL) {
            routine = g_memdup2(&wanted, sizeof wanted);
            routine->counterpart = routine;
            g_hash_table_add(routines, routine);
        }
        routine->is_on[side] = TRUE;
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

static void family_free(gpointer data)
{
    Family *family = data;
    g_ptr_array_unref(family->sides[BEFORE]);
    g_ptr_array_unref(family->sides[AFTER]);
    g_free(family);
}

static void add_to_family(gpointer key, gpointer value, gpointer families)
{
    Routine *routine = key;
    if (routine->is_on[BEFORE] && routine->is_on[AFTER])
        return;

    g_autofree char *stem = without_lines(routine->function->name);
    Family *family = g_hash_table_lookup(families, stem);
    if (family == NULL) {
        family = g_memdup2(&(Family){{g_ptr_array_new(), g_ptr_array_new()}}, sizeof *family);
        g_hash_table_insert(families, g_steal_pointer(&stem), family);
    }
    g_ptr_array_add(family->sides[routine->is_on[AFTER] ? AFTER : BEFORE], routine);
}

static int compare_places(gconstpointer first, gconstpointer second)
{
    const Function *a = (*(Routine *const *)first)->function;
    const Function *b = (*(Routine *const *)second)->function;

    int order = g_strcmp0(a->file, b->file);
    if (order == 0)
        order = ORDER_ASCENDING(a->line, b->line);
    return order != 0 ? order : strcmp(a->name, b->name);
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
        for (guint i = 0; i < family->sides[side]->len; i++)
            ((Routine *)family->sides[side]->pdata[i])->counterpart = after->pdata[is_even ? i : 0];
    }
}

static guint32 *number_side(GHashTable *routines, const Analysis *analysis, guint32 *count)
{
    guint32 *numbers = g_new0(guint32, analysis->code->functions->len);

    for (guint i = 0; i < analysis->flat->functions->len; i++) {
        const Routine *own = g_hash_table_lookup(routines, &(Routine){function_in(analysis, i)});
        if (own->counterpart->number == NO_ID)
            own->counterpart->number = (*count)++;
        numbers[g_array_index(analysis->flat->functions, FunctionId, i)] = own->counterpart->number;
    }
    return numbers;
}

void counterparts_number(const Analysis *const sides[SIDE_COUNT], guint32 *numbers[SIDE_COUNT])
{
    g_autoptr(GHashTable) routines = g_hash_table_new_full(hash_routine, are_equal, g_free, NULL);
    add_side(routines, sides[AFTER], AFTER);
    add_side(routines, sides[BEFORE], BEFORE);

    g_autoptr(GHashTable) families =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, family_free);
    g_hash_table_foreach(routines, add_to_family, families);
    g_hash_table_foreach(families, match_family, NULL);

    guint32 count = 0;
    numbers[AFTER] = number_side(routines, sides[AFTER], &count);
    numbers[BEFORE] = number_side(routines, sides[BEFORE], &count);
}
