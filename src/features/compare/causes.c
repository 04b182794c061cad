#include "features/compare/causes.h"

#include "features/budget/budget.h"
#include "features/compare/baseline_matching.h"
#include "features/compare/comparison.h"
#include "model/abbreviation.h"
#include "present/finding.h"
#include "query/own_code.h"
#include "query/transforms/only_own_code.h"

#include <glib/gi18n.h>

/* A routine with less of the growth does not explain it. */
#define SMALLEST_SHARE_OF_GROWTH 0.2

enum {
    LONGEST_NAME = 80,
};

static const RoutineChange *find_most_grown(const Comparison *comparison)
{
    const RoutineChange *most = NULL;
    for (guint i = 0; i < comparison->routines->len; i++) {
        const RoutineChange *routine = comparison_routine(comparison, i);
        if (most == NULL || change_difference(&routine->self) > change_difference(&most->self))
            most = routine;
    }

    double least = SMALLEST_SHARE_OF_GROWTH * change_difference(&comparison->whole);
    gboolean explains = most != NULL && change_difference(&most->self) > 0 &&
                        (change_is_real(&most->self) || change_difference(&most->self) >= least);
    return explains ? most : NULL;
}

static const RoutineChange *find_most_changed(const Comparison *comparison)
{
    const RoutineChange *first =
        comparison->routines->len > 0 ? comparison_routine(comparison, 0) : NULL;
    return first != NULL && change_is_real(&first->self) ? first : NULL;
}

static Query *query_own_code(const Query *query, const Metric *metric)
{
    g_autoptr(Filter) filter = filter_copy(query->filter);
    filter->only_own_code = TRUE;
    return query_new_like(query, metric, filter);
}

static gboolean is_of_library(const Query *query, const RoutineChange *routine)
{
    const Code *code = query->code;
    if (routine->function == NO_ID || code_is_marker(code, routine->function))
        return FALSE;

    Site site = {routine->function, code_function(code, routine->function)->file};
    return code_site_category(code, &site) != CATEGORY_MPI && !only_own_code_keeps(code, &site);
}

/* As "copy_rows, with its calls of libraries such as memcpy". */
static char *name_with_library(const Query *query, const RoutineChange *caller,
                               const RoutineChange *callee)
{
    g_autofree char *name = abbreviate_to(caller->name, LONGEST_NAME);
    g_autofree char *example = abbreviate_to(callee->name, LONGEST_NAME);
    const Site *main_caller = own_code_main_caller(query, callee->function);

    if (main_caller != NULL && main_caller->function == caller->function)
        return g_strdup_printf(_("%s, with the library routines that it calls, such as %s"), name,
                               example);
    return g_strdup_printf(_("%s, with the library routines that it calls"), name);
}

/* As "solve: +310 ms (+24.8%)", or NULL. Nobody can mend memcpy, so for such a routine the choice
 * is made again with the libraries charged to their callers. The caller that has changed need not
 * be the one that calls it most. */
static char *describe_routine(const Query *query,
                              const RoutineChange *(*choose)(const Comparison *comparison))
{
    const RoutineChange *routine = choose(query_comparison(query));
    if (routine == NULL)
        return NULL;

    g_autoptr(Query) own =
        is_of_library(query, routine) ? query_own_code(query, query->metric) : NULL;
    const RoutineChange *caller = own != NULL ? choose(query_comparison(own)) : NULL;
    gboolean has_caller = caller != NULL && !is_of_library(query, caller);

    g_autofree char *name = has_caller ? name_with_library(query, caller, routine)
                                       : abbreviate_to(routine->name, LONGEST_NAME);
    g_autofree char *change =
        change_describe(has_caller ? &caller->self : &routine->self, query_unit(query));
    return g_strdup_printf("%s: %s", name, change);
}

char *cause_of_cost(const Query *query)
{
    g_autofree char *routine = describe_routine(query, find_most_grown);
    /* Translators: as "solve: +310 ms (+24.8%)". */
    return routine != NULL ? g_strdup_printf(_("The largest growth is in %s."), routine) : NULL;
}

char *cause_of_change(const Query *query)
{
    g_autofree char *routine = describe_routine(query, find_most_changed);
    return routine != NULL ? g_strdup_printf(_("The largest real change is in %s."), routine)
                           : NULL;
}

char *cause_of_memory(const Query *query)
{
    for (guint i = 0; i < query->profile->metrics->len; i++) {
        const Metric *metric = profile_metric(query->profile, i);
        if (metric->aggregate == AGGREGATE_PEAK_LEVEL) {
            g_autoptr(Query) heap = query_own_code(query, metric);
            return cause_of_cost(heap);
        }
    }
    return NULL;
}

typedef struct {
    FunctionId function; /* In the later run, or NO_ID. */
    double growth[BUDGET_KIND_COUNT];
    double sum;
} Growth;

typedef struct {
    const Query *query;
    const guint32 *numbers;
    int side;
    GArray *growths; /* By number. */
} Summing;

static void add_use(const TimeUse *use, gpointer data)
{
    const Summing *summing = data;
    const Site *site = budget_calling_site(summing->query, use->stack);
    if (site == NULL || use->is_idle || use->label == LABEL_READY ||
        query_flat(summing->query)->by_function[site->function].position == NO_ID)
        return;

    guint32 number = summing->numbers[site->function];
    g_array_set_size(summing->growths, MAX(summing->growths->len, number + 1));
    Growth *growth = &g_array_index(summing->growths, Growth, number);
    double seconds = summing->side == AFTER ? use->seconds : -use->seconds;
    growth->growth[use->kind] += seconds;
    growth->sum += seconds;
    if (summing->side == AFTER)
        growth->function = site->function;
}

/* Those who wait for a slower rank or thread lose as much time as it does, and are not the cause.
 */
static double own_growth(const Growth *growth)
{
    return growth->sum - growth->growth[BUDGET_MPI] - growth->growth[BUDGET_OPENMP];
}

static const Growth *find_cause(const GArray *growths)
{
    const Growth *most = NULL;
    const Growth *most_own = NULL;

    for (guint i = 0; i < growths->len; i++) {
        const Growth *growth = &g_array_index(growths, Growth, i);
        if (growth->sum > (most != NULL ? most->sum : 0))
            most = growth;
        if (growth->sum > 0 && own_growth(growth) > (most_own != NULL ? own_growth(most_own) : 0))
            most_own = growth;
    }
    return most != NULL && most_own != NULL &&
                   own_growth(most_own) >= SMALLEST_SHARE_OF_GROWTH * most->sum
               ? most_own
               : most;
}

static char *describe_growth(const Query *query, const Growth *growth)
{
    BudgetKind largest = 0;
    for (BudgetKind kind = 0; kind < BUDGET_KIND_COUNT; kind++) {
        if (growth->growth[kind] > growth->growth[largest])
            largest = kind;
    }

    g_autofree char *name = finding_short_name(query, growth->function);
    g_autofree char *seconds = change_format_signed(UNIT_SECONDS, growth->sum);
    /* Translators: the last is a kind of the time budget, such as "Sleep". */
    return g_strdup_printf(_("The largest growth is in %s: %s (%s)."), name, seconds,
                           budget_kind_title(largest));
}

char *cause_of_elapsed_time(const Query *query)
{
    const Metric *wall = profile_find_metric(query->profile, MEANING_WALL);
    g_autoptr(Query) before =
        wall != NULL ? comparison_query_baseline(query, wall->name, NULL) : NULL;
    if (before == NULL)
        return NULL;

    g_autoptr(Query) after = query_new_like(query, wall, query->filter);
    g_autoptr(GArray) growths = g_array_new(FALSE, TRUE, sizeof(Growth));
    const Query *sides[SIDE_COUNT] = {before, after};
    guint32 *numbers[SIDE_COUNT];

    baseline_match_routines(sides, numbers);
    for (int side = 0; side < SIDE_COUNT; side++) {
        budget_visit(sides[side], add_use, &(Summing){sides[side], numbers[side], side, growths});
        g_free(numbers[side]);
    }

    const Growth *cause = find_cause(growths);
    return cause != NULL ? describe_growth(after, cause) : NULL;
}
