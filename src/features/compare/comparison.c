#include "features/compare/comparison.h"

#include "features/compare/baseline_matching.h"
#include "model/abbreviation.h"
#include "model/order.h"
#include "query/filter_edits.h"
#include "query/heap_error.h"
#include "query/sample_size.h"

#include <glib/gi18n.h>
#include <math.h>

#define STANDARD_DEVIATIONS 3.0

/* Two runs of one program differ by some percent, however finely they are sampled. */
#define RUN_TO_RUN_SHARE 0.05

/* Among thousands of small routines, some would pass any test by chance. */
#define SMALLEST_SHARE_OF_WHOLE 0.005

enum {
    LONGEST_NAME = 80,
};

typedef struct {
    Cost sides[SIDE_COUNT];
} CostPair;

typedef struct {
    RoutineChange routine;
    CostPair self;
    CostPair total;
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

    double error = STANDARD_DEVIATIONS * sqrt(variance);
    double noise = hypot(error, RUN_TO_RUN_SHARE * fmax(amounts[BEFORE], amounts[AFTER]));
    return (Change){amounts[BEFORE], amounts[AFTER], error,
                    fmax(noise, SMALLEST_SHARE_OF_WHOLE * whole)};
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

static int compare_routines(gconstpointer first, gconstpointer second)
{
    const Change *a = &((const RoutineChange *)first)->self;
    const Change *b = &((const RoutineChange *)second)->self;

    if (change_is_real(a) != change_is_real(b))
        return ORDER_DESCENDING(change_is_real(a), change_is_real(b));
    return ORDER_DESCENDING(fabs(change_difference(a)), fabs(change_difference(b)));
}

static void compare_by_routine(Comparison *comparison, const Matching *matching)
{
    for (guint i = 0; i < matching->names->len; i++) {
        Namesakes namesakes = g_array_index(matching->names, Namesakes, i);
        namesakes.routine.self = judge(matching, namesakes.self, 1);
        namesakes.routine.total = judge(matching, namesakes.total, 1);
        g_array_append_val(comparison->routines, namesakes.routine);
    }
    g_array_sort(comparison->routines, compare_routines);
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

    matching.variance_inflation[BEFORE] = variance_inflation_of(comparison->baseline);
    matching.variance_inflation[AFTER] = variance_inflation_of(query);
    baseline_match_routines(matching.sides, matching.name_of_function);
    sum_routines(&matching, AFTER);
    sum_routines(&matching, BEFORE);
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

/* NULL if there is an obstacle. */
static Query *analyse_baseline(const Query *query, char **obstacle)
{
    g_autoptr(Filter) filter = filter_copy(query->filter);
    g_autoptr(GError) error = NULL;
    if (!query_has_samples(query)) {
        *obstacle = g_strdup(_("this run has no samples to compare"));
        return NULL;
    }
    if (!translate_ids(filter, query)) {
        *obstacle = g_strdup(_("the baseline has other processes or threads, so the filter's "
                               "cannot be found in it"));
        return NULL;
    }

    g_free(filter->metric);
    filter->metric = g_strdup(query->metric->name);
    g_autoptr(Query) baseline = query_new(query->profile->baseline, filter, &error);
    if (baseline != NULL && query_has_samples(baseline))
        return g_steal_pointer(&baseline);

    *obstacle = baseline != NULL ? g_strdup(_("the baseline has no samples to compare"))
                                 : g_strdup_printf(_("in the baseline, %s"), error->message);
    return NULL;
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

gboolean comparison_exceeds(const Comparison *comparison, double share)
{
    const Change *whole = &comparison->whole;
    return change_difference(whole) > fmax(share * whole->before, whole->sampling_error);
}

static char *describe_whole(const Query *query)
{
    const Change *whole = &query_comparison(query)->whole;
    const Metric *metric = query->metric;
    g_autofree char *before = unit_format(metric->unit, whole->before);
    g_autofree char *after = unit_format(metric->unit, whole->after);
    g_autofree char *change = change_describe(whole, metric->unit);

    if (metric_means(metric, MEANING_CALLS))
        return g_strdup_printf(_("The elapsed time went from %s to %s: %s."), before, after,
                               change);
    if (metric_means(metric, MEANING_CPU))
        return g_strdup_printf(_("The CPU time went from %s to %s: %s."), before, after, change);
    return g_strdup_printf(_("The event %s went from %s to %s: %s."), metric->name, before, after,
                           change);
}

char *comparison_describe(const Query *query)
{
    const Comparison *comparison = query_comparison(query);
    if (comparison->obstacle != NULL)
        return g_strdup_printf(_("The runs cannot be compared: %s."), comparison->obstacle);

    Unit unit = query_unit(query);
    g_autofree char *whole = describe_whole(query);
    GString *text = g_string_new(whole);
    if (!change_is_real(&comparison->whole))
        g_string_append_printf(text, " %s", _("That is within the noise."));

    const RoutineChange *first = comparison_routine(comparison, 0);
    g_autofree char *name = abbreviate_to(first->name, LONGEST_NAME);
    g_autofree char *own = change_describe(&first->self, unit);
    g_string_append_c(text, ' ');
    if (change_is_real(&first->self))
        g_string_append_printf(text, _("The largest real change is in %s: %s."), name, own);
    else
        g_string_append(text, _("No routine has changed by more than the noise."));
    return g_string_free(text, FALSE);
}
