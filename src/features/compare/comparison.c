#include "features/compare/comparison.h"

#include "features/compare/baseline_matching.h"
#include "model/order.h"
#include "query/filter_edits.h"
#include "query/heap_error.h"
#include "query/sample_size.h"

#include <glib/gi18n.h>
#include <math.h>

#define STANDARD_DEVIATIONS 3.0

/* Among thousands of small routines, some would pass any test by chance. */
#define SMALLEST_SHARE_OF_WHOLE 0.005

/* That so costly a routine has not changed is news too. */
#define SMALLEST_NOTABLE_SHARE 0.1

typedef struct {
    Cost sides[SIDE_COUNT];
} CostPair;

typedef struct {
    RoutineChange routine;
    CostPair self;
    CostPair total;
    gboolean starts_threads;
} Namesakes;

typedef struct {
    const Query *sides[SIDE_COUNT];
    GArray *names; /* Namesakes. */
    guint32 *name_of_function[SIDE_COUNT];
    double variance_inflation[SIDE_COUNT];
} Matching;

/* Each sample falls into a part or not, so the count is binomial. The whole is known much better,
 * to a sample for each thread, since a timer that counts CPU time misses none. */
static double variance_of(const Query *query, double variance_inflation, Cost cost,
                          guint thread_count)
{
    if (metric_is_of_heap(query->metric))
        return heap_variance_of(query, cost);
    if (!metric_is_sampled(query->metric))
        return 0;

    Cost whole = query_total(query);
    double period = query_amount(query, whole) / (double)MAX(whole.hits, 1);
    double share = query->filter->within == NULL ? query_share(query, cost) : 0;
    return variance_inflation * period * period * ((double)cost.hits * (1 - share) + thread_count);
}

static guint count_threads(const Query *query)
{
    guint count = 0;
    for (guint i = 0; i < query->processes->len; i++)
        count += query_process(query, i)->threads->len;
    return count;
}

static Change judge(const Matching *matching, CostPair pair, guint thread_count)
{
    double amounts[SIDE_COUNT];
    double variance = 0;
    double whole = 0;

    for (int side = 0; side < SIDE_COUNT; side++) {
        const Query *query = matching->sides[side];
        amounts[side] = query_amount(query, pair.sides[side]);
        variance +=
            variance_of(query, matching->variance_inflation[side], pair.sides[side], thread_count);
        whole = fmax(whole, query_amount(query, query_total(query)));
    }

    Change change =
        change_new(amounts[BEFORE], amounts[AFTER], STANDARD_DEVIATIONS * sqrt(variance));
    change.noise = fmax(change.noise, SMALLEST_SHARE_OF_WHOLE * whole);
    return change;
}

static void sum_routines(Matching *matching, int side)
{
    const Query *query = matching->sides[side];

    for (guint i = 0; i < query_flat(query)->functions->len; i++) {
        FunctionId id = flat_function(query_flat(query), i);
        const Function *function = code_function(query->code, id);
        guint32 index = matching->name_of_function[side][id];

        if (index == matching->names->len) {
            RoutineChange routine = {function->name,
                                     code_module(query->code, function->module)->name,
                                     side == AFTER ? id : NO_ID};
            g_array_append_vals(matching->names, &(Namesakes){routine}, 1);
        }

        Namesakes *namesakes = &g_array_index(matching->names, Namesakes, index);
        cost_add(&namesakes->self.sides[side], query_flat(query)->by_function[id].self);
        cost_add(&namesakes->total.sides[side], query_flat(query)->by_function[id].total);
    }
}

static gboolean is_of_system(const Code *code, FunctionId id)
{
    /* The first two are linked into the program. */
    const Function *function = code_function(code, id);
    return strcmp(function->name, "_start") == 0 ||
           g_str_has_prefix(function->name, "__libc_start_") ||
           code_module(code, function->module)->category == CATEGORY_SYSTEM;
}

/* They are the system's routines at the root of the stacks, whatever their names. */
static void find_thread_starters(const Matching *matching, int side)
{
    const Query *query = matching->sides[side];
    const CallTree *tree = query_tree(query);
    g_autofree gboolean *is_starter = g_new0(gboolean, call_tree_node_count(tree));
    is_starter[CALL_TREE_ROOT] = TRUE;

    for (NodeId id = CALL_TREE_ROOT + 1; id < call_tree_node_count(tree); id++) {
        const CallNode *node = call_tree_node(tree, id);
        guint32 name = matching->name_of_function[side][node->function];
        is_starter[id] = is_starter[node->parent] && is_of_system(query->code, node->function);
        if (is_starter[id] && name < matching->names->len)
            g_array_index(matching->names, Namesakes, name).starts_threads = TRUE;
    }
}

static gboolean is_negligible(const Namesakes *namesakes, const Change *whole)
{
    const RoutineChange *routine = &namesakes->routine;
    if (change_is_real(&routine->self) ||
        routine->self.after > SMALLEST_NOTABLE_SHARE * whole->after)
        return FALSE;
    return namesakes->starts_threads || !change_is_real(&routine->total);
}

static int rank_of(const RoutineChange *routine)
{
    if (routine->is_negligible)
        return -1;
    return change_is_real(&routine->self) ? 2 : change_is_real(&routine->total);
}

static double size_of(const RoutineChange *routine)
{
    return fabs(change_difference(rank_of(routine) == 1 ? &routine->total : &routine->self));
}

static int compare_routines(gconstpointer first, gconstpointer second)
{
    if (rank_of(first) != rank_of(second))
        return ORDER_DESCENDING(rank_of(first), rank_of(second));
    return ORDER_DESCENDING(size_of(first), size_of(second));
}

static void compare_by_routine(Comparison *comparison, const Matching *matching)
{
    for (guint i = 0; i < matching->names->len; i++) {
        Namesakes namesakes = g_array_index(matching->names, Namesakes, i);
        namesakes.routine.self = judge(matching, namesakes.self, 1);
        namesakes.routine.total = judge(matching, namesakes.total, 1);
        namesakes.routine.is_negligible = is_negligible(&namesakes, &comparison->whole);
        g_array_append_val(comparison->routines, namesakes.routine);
    }
    g_array_sort(comparison->routines, compare_routines);

    /* Where nothing stands out, the largest difference shows how little that is. */
    if (comparison->routines->len > 0)
        g_array_index(comparison->routines, RoutineChange, 0).is_negligible = FALSE;
}

/* Returns each node's path. A path is a chain of names; `paths` holds a CostPair for each. */
static guint32 *match_paths(const Matching *matching, int side, IdMap *path_ids, GArray *paths)
{
    const CallTree *tree = query_tree(matching->sides[side]);
    guint32 *path_of_node = g_new0(guint32, call_tree_node_count(tree));
    path_of_node[CALL_TREE_ROOT] = NO_ID;

    for (NodeId id = CALL_TREE_ROOT + 1; id < call_tree_node_count(tree); id++) {
        const CallNode *node = call_tree_node(tree, id);
        guint64 key =
            id_pair(path_of_node[node->parent], matching->name_of_function[side][node->function]);
        if (id_map_get(path_ids, key) == NO_ID) {
            id_map_set(path_ids, key, paths->len);
            g_array_set_size(paths, paths->len + 1);
        }
        path_of_node[id] = id_map_get(path_ids, key);
        cost_add(&g_array_index(paths, CostPair, path_of_node[id]).sides[side], node->total);
    }
    return path_of_node;
}

static void compare_by_path(Comparison *comparison, const Matching *matching)
{
    g_autoptr(IdMap) path_ids = id_map_new();
    g_autoptr(GArray) paths = g_array_new(FALSE, TRUE, sizeof(CostPair));
    g_autofree guint32 *path_of_node = match_paths(matching, AFTER, path_ids, paths);
    g_free(match_paths(matching, BEFORE, path_ids, paths));

    guint count = call_tree_node_count(query_tree(matching->sides[AFTER]));
    comparison->by_node = g_new0(Change, count);
    for (NodeId id = CALL_TREE_ROOT + 1; id < count; id++)
        comparison->by_node[id] =
            judge(matching, g_array_index(paths, CostPair, path_of_node[id]), 1);
}

static void compare(Comparison *comparison, const Query *query)
{
    g_autoptr(GArray) names = g_array_new(FALSE, FALSE, sizeof(Namesakes));
    Matching matching = {{comparison->baseline, query}, names};

    matching.variance_inflation[BEFORE] = variance_inflation_at_most(comparison->baseline);
    matching.variance_inflation[AFTER] = variance_inflation_at_most(query);
    baseline_match_routines(matching.sides, matching.name_of_function);
    sum_routines(&matching, AFTER);
    sum_routines(&matching, BEFORE);
    find_thread_starters(&matching, AFTER);
    find_thread_starters(&matching, BEFORE);
    comparison->whole =
        judge(&matching, (CostPair){{query_total(comparison->baseline), query_total(query)}},
              count_threads(query));
    compare_by_routine(comparison, &matching);
    compare_by_path(comparison, &matching);
    g_free(matching.name_of_function[BEFORE]);
    g_free(matching.name_of_function[AFTER]);
}

static void pick_counterparts(GArray *picks, const Filter *filter, const Process *process,
                              const Process *counterpart)
{
    if (filter->threads->len == 0)
        g_array_append_vals(picks, &(FilterPick){counterpart}, 1);

    for (guint i = 0; i < MIN(process->threads->len, counterpart->threads->len); i++) {
        if (filter->threads->len > 0 && filter_keeps_thread(filter, process->threads->pdata[i]))
            g_array_append_vals(picks, &(FilterPick){counterpart, counterpart->threads->pdata[i]},
                                1);
    }
}

/* Pids and thread ids are others in every run, so they go by their order. */
static gboolean translate_ids(Filter *filter, const Query *query)
{
    const Profile *baseline = query->profile->baseline;
    if (filter->pids->len == 0 && filter->threads->len == 0)
        return TRUE;
    if (baseline->processes->len != query->profile->processes->len)
        return FALSE;

    g_autoptr(GArray) picks = g_array_new(FALSE, FALSE, sizeof(FilterPick));
    for (guint i = 0; i < query->processes->len; i++)
        pick_counterparts(picks, filter, query_process(query, i),
                          profile_process(baseline, query_process_index(query, i)));
    filter_keep_picks(filter, baseline, picks);
    return picks->len > 0;
}

Query *comparison_query_baseline(const Query *query, const char *metric, char **obstacle)
{
    g_autoptr(Filter) filter = filter_copy(query->filter);
    g_autoptr(GError) error = NULL;
    if (!translate_ids(filter, query)) {
        if (obstacle != NULL)
            *obstacle = g_strdup(_("the baseline has different processes or threads, so those that "
                                   "the filter names cannot be found in it"));
        return NULL;
    }

    g_free(filter->metric);
    filter->metric = g_strdup(metric);
    Query *baseline = query_new(query->profile->baseline, filter, &error);
    if (baseline == NULL && obstacle != NULL)
        *obstacle = g_strdup_printf(_("in the baseline, %s"), error->message);
    return baseline;
}

/* NULL if there is an obstacle. */
static Query *analyse_baseline(const Query *query, char **obstacle)
{
    if (query->metric == NULL) {
        *obstacle = g_strdup(_("this run has no samples to compare"));
        return NULL;
    }

    /* A run may well have no blocked time, or no leak, where the other has. */
    g_autoptr(Query) baseline = comparison_query_baseline(query, query->metric->name, obstacle);
    gboolean needs_samples =
        metric_is_of_processor(query->metric) || metric_counts_calls(query->metric);
    if (baseline != NULL && needs_samples && !query_has_samples(query))
        *obstacle = g_strdup(_("this run has no samples to compare"));
    else if (baseline != NULL && needs_samples && !query_has_samples(baseline))
        *obstacle = g_strdup(_("the baseline has no samples to compare"));
    return *obstacle == NULL ? g_steal_pointer(&baseline) : NULL;
}

static Comparison *comparison_new(const Query *query)
{
    if (query->profile->baseline == NULL)
        return NULL;

    Comparison *comparison = g_new0(Comparison, 1);
    comparison->routines = g_array_new(FALSE, FALSE, sizeof(RoutineChange));
    comparison->baseline = analyse_baseline(query, &comparison->obstacle);
    if (comparison->baseline != NULL)
        compare(comparison, query);
    return comparison;
}

static void comparison_free(Comparison *comparison)
{
    g_free(comparison->obstacle);
    g_clear_pointer(&comparison->baseline, query_free);
    g_array_unref(comparison->routines);
    g_free(comparison->by_node);
    g_free(comparison);
}

QUERY_DEFINE_CACHED(const Comparison *, query_comparison, comparison_new, comparison_free)
