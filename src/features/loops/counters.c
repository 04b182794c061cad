#include "features/loops/counters.h"

#include <math.h>

enum {
    /* Below this, a ratio is mostly noise. */
    FEWEST_HITS = 20,
};

/* By the names of perf and of PAPI, the best first. perf may add a modifier, as in "cycles:u". */
static const char *const cycles[] = {"cycles", "cpu-cycles", "PAPI_TOT_CYC", NULL};
static const char *const instructions[] = {"instructions", "PAPI_TOT_INS", NULL};
static const char *const misses[] = {
    "cache-misses", "LLC-load-misses", "PAPI_L3_TCM", "PAPI_L2_TCM",
    "PAPI_L2_DCM",  "PAPI_L1_DCM",     NULL};

static const Metric *find_counter(const Profile *profile, const char *const *names)
{
    for (; *names != NULL; names++) {
        for (guint i = 0; i < profile->metrics->len; i++) {
            const Metric *metric = profile_metric(profile, i);
            g_autofree char *stem = g_strndup(metric->name, strcspn(metric->name, ":"));
            if (metric_means(metric, MEANING_COUNTER) && strcmp(stem, *names) == 0)
                return metric;
        }
    }
    return NULL;
}

/* By loop; NULL if the run has no such counter. Every query of a run numbers its loops alike. */
static Cost *count(const Query *query, const char *const *names)
{
    const Metric *metric = find_counter(query->profile, names);
    if (metric == NULL)
        return NULL;

    g_autoptr(Query) counter = query_new_like(query, metric, query->filter);
    const SourceLoops *loops = query_loops(counter);
    Cost *costs = g_new0(Cost, loops->all->len);
    for (guint32 id = 0; id < loops->all->len; id++)
        costs[id] = source_loop_at(loops, id)->self;
    return costs;
}

static double ratio(const Cost *numerators, const Cost *denominators, guint32 id)
{
    if (numerators == NULL || denominators == NULL || denominators[id].hits < FEWEST_HITS)
        return NAN;
    return (double)numerators[id].weight / (double)denominators[id].weight;
}

LoopCounters *loop_counters_of(const Query *query)
{
    guint loop_count = query_loops(query)->all->len;
    g_autofree Cost *cycle_costs = count(query, cycles);
    g_autofree Cost *instruction_costs = count(query, instructions);
    g_autofree Cost *miss_costs = count(query, misses);
    LoopCounters *counters = g_new(LoopCounters, loop_count);

    for (guint32 id = 0; id < loop_count; id++) {
        counters[id] = (LoopCounters){ratio(instruction_costs, cycle_costs, id),
                                      miss_costs != NULL ? (double)miss_costs[id].weight : NAN,
                                      1000 * ratio(miss_costs, instruction_costs, id)};
    }
    return counters;
}
