#include "features/calls/flow_check.h"

#include "features/overhead/overhead.h"
#include "query/costs.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    FEWEST_SAMPLES = 100,
    LONGEST_NAME = 80,
};

#define MARKED_DIFFERENCE 0.2

static double *traced_shares(const Code *code, const Costs *traced, gboolean *is_traced)
{
    double *shares = g_new0(double, code->functions->len);

    for (StackId id = 0; id < code->stacks->len; id++) {
        FunctionId function = code_stack_site(code, id)->function;
        if (cost_is_nothing(traced->by_stack[id]) || code_is_marker(code, function))
            continue;
        is_traced[function] = TRUE;
        shares[function] += (double)traced->by_stack[id].weight / (double)traced->total.weight;
    }
    return shares;
}

static FunctionId innermost_traced(const Code *code, FrameId frame, const gboolean *is_traced)
{
    for (guint depth = 0; depth < code_site_count(code, frame); depth++) {
        FunctionId function = code_site(code, frame, depth)->function;
        if (is_traced[function])
            return function;
    }
    return NO_ID;
}

/* As tracing would see them: a library's time is its caller's, and the hooks take none. */
static guint64 count_samples(const Query *query, const gboolean *is_traced, guint64 *hits)
{
    const Code *code = query->code;
    const Cost *sampled = query_costs(query)->by_stack;
    const Cost *in_hooks = query_overhead_by_stack(query);
    g_autofree FunctionId *owners = g_new(FunctionId, code->stacks->len);
    guint64 total = 0;

    for (StackId id = 0; id < code->stacks->len; id++) {
        const Stack *stack = code_stack(code, id);
        owners[id] = innermost_traced(code, stack->frame, is_traced);
        if (owners[id] == NO_ID && stack->parent != NO_ID)
            owners[id] = owners[stack->parent];

        if (owners[id] != NO_ID) {
            hits[owners[id]] += sampled[id].hits - in_hooks[id].hits;
            total += sampled[id].hits - in_hooks[id].hits;
        }
    }
    return total;
}

static void warn(Profile *profile, FunctionId function, double traced, double sampled)
{
    g_autofree char *name =
        text_shorten(code_function(profile->code, function)->name, LONGEST_NAME);
    g_autofree char *traced_text = unit_format(UNIT_SHARE, traced);
    g_autofree char *sampled_text = unit_format(UNIT_SHARE, sampled);

    profile_warn(profile, "flow-disagrees",
                 _("%s has %s of the traced elapsed time, but %s of the sampled CPU time. It "
                   "probably sleeps or waits. If it does not, the times of very short routines "
                   "were estimated badly; record with --time-every-call"),
                 name, traced_text, sampled_text);
}

void flow_check_against_samples(Profile *profile, const Query *whole)
{
    const Metric *calls = profile_find_metric(profile, MEANING_CALLS);
    const Metric *cpu_time = profile_find_metric(profile, MEANING_CPU);
    if (calls == NULL || cpu_time == NULL)
        return;

    /* An empty list overrides the recording's patterns, so that both have the same stacks. */
    g_autoptr(Filter) everything = filter_new();
    everything->excluded = g_strdup("");
    g_autoptr(Query) of_calls = query_new_like(whole, calls, everything);
    g_autoptr(Query) of_samples = query_new_like(of_calls, cpu_time, everything);

    const Code *code = of_calls->code;
    const Costs *traced = query_costs(of_calls);
    if (traced->total.weight == 0)
        return;

    g_autofree gboolean *is_traced = g_new0(gboolean, code->functions->len);
    g_autofree guint64 *hits = g_new0(guint64, code->functions->len);
    g_autofree double *shares = traced_shares(code, traced, is_traced);
    guint64 total = count_samples(of_samples, is_traced, hits);
    if (total < FEWEST_SAMPLES)
        return;

    FunctionId worst = NO_ID;
    double largest = MARKED_DIFFERENCE;
    for (FunctionId id = 0; id < code->functions->len; id++) {
        double excess = shares[id] - (double)hits[id] / (double)total;
        if (excess > largest) {
            largest = excess;
            worst = id;
        }
    }
    if (worst != NO_ID)
        warn(profile, worst, shares[worst], shares[worst] - largest);
}
