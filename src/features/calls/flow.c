#include "features/calls/flow.h"

#include "model/order.h"
#include "present/finding.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    MOST_NAMED_CANDIDATES = 3,
};

/* A call, its return, and the moving of registers around them, on today's processors. */
#define SECONDS_PER_CALL 2e-9

/* The factor is 1 where the calls cost this much of the routine's own time. */
#define SHARE_WORTH_INLINING 0.1

/* Times that the hooks' cost was subtracted from can come out as nothing. */
#define SHORTEST_ROUTINE_SECONDS 0.2e-9

#define SMALLEST_NAMED_SAVING 0.02

static void note_flags(Flow *flow, const Series *series)
{
    const Code *code = flow->query->profile->code;

    for (guint i = 0; i < series_length(series); i++) {
        Sample calls = series_sample(series, i);
        FunctionId function = code_stack_site(code, calls.stack)->function;
        flow->is_estimated[function] |= (calls.label & CALLS_ARE_ESTIMATED) != 0;
        flow->is_ever_called[function] |= calls.hits > 0 && !(calls.label & CALLS_ARE_INLINED);
    }
}

static void note_process(Flow *flow, const Query *query, const Process *process)
{
    flow->overhead.timed_calls += process->tracing_overhead.timed_calls;
    flow->overhead.timed_seconds += process->tracing_overhead.timed_seconds;
    flow->overhead.untimed_calls += process->tracing_overhead.untimed_calls;
    flow->overhead.untimed_seconds += process->tracing_overhead.untimed_seconds;

    for (SeriesWalk walk = {process, flow->query->metric}; series_walk_next(&walk);) {
        if (filter_keeps_thread(query->filter, walk.thread))
            note_flags(flow, walk.series);
    }
}

static Query *new_query_of_calls(const Query *query)
{
    const Metric *metric = profile_find_metric(query->profile, MEANING_CALLS);
    return metric != NULL ? query_new_like(query, metric, query->filter) : NULL;
}

static const Query *query_of_calls(const Query *query);
QUERY_DEFINE_CACHED(const Query *, query_of_calls, new_query_of_calls, query_free)

gboolean query_has_calls(const Query *query)
{
    return query_of_calls(query) != NULL && query_has_samples(query_of_calls(query));
}

static Flow *flow_new(const Query *query)
{
    const Code *code = query->code;
    if (!query_has_calls(query))
        return NULL;

    Flow *flow = g_new0(Flow, 1);
    flow->query = query_of_calls(query);
    flow->is_estimated = g_new0(gboolean, code->functions->len);
    flow->is_ever_called = g_new0(gboolean, code->functions->len);

    for (guint i = 0; i < query->processes->len; i++)
        note_process(flow, query, query_process(query, i));
    for (NodeId id = CALL_TREE_ROOT + 1; id < call_tree_node_count(query_tree(flow->query)); id++)
        flow->deepest_stack =
            MAX(flow->deepest_stack, call_tree_node(query_tree(flow->query), id)->depth + 1);
    return flow;
}

static void flow_free(Flow *flow)
{
    g_free(flow->is_ever_called);
    g_free(flow->is_estimated);
    g_free(flow);
}

QUERY_DEFINE_CACHED(const Flow *, query_flow, flow_new, flow_free)

double flow_call_seconds(const Flow *flow, FunctionId function)
{
    return flow_calls(flow, function) * SECONDS_PER_CALL;
}

/* gmon.out's times are sampled, so there a short one is merely unknown. */
static gboolean lacks_time(const Flow *flow, FunctionId function)
{
    return flow->overhead.timed_calls == 0 &&
           query_flat(flow->query)->by_function[function].self.weight == 0;
}

double flow_inline_factor(const Flow *flow, FunctionId function)
{
    double calls = flow_calls(flow, function);
    if (calls == 0 || !flow->is_ever_called[function] || lacks_time(flow, function))
        return NAN;

    double own_seconds = fmax(flow_seconds(query_flat(flow->query)->by_function[function].self),
                              calls * SHORTEST_ROUTINE_SECONDS);
    return flow_call_seconds(flow, function) / own_seconds / SHARE_WORTH_INLINING;
}

static char *describe_candidate(const Query *query, FunctionId function)
{
    const Flow *flow = query_flow(query);
    double calls = flow_calls(flow, function);
    g_autofree char *name = finding_short_name(query, function);
    g_autofree char *count = unit_format(UNIT_COUNT, calls);
    g_autofree char *each = unit_format(
        UNIT_SECONDS, flow_seconds(query_flat(flow->query)->by_function[function].self) / calls);
    g_autofree char *saving = unit_format(UNIT_SECONDS, flow_call_seconds(flow, function));

    return g_strdup_printf(
        ngettext("%s is called %s time for about %s of work. Inlining it could save about %s.",
                 "%s is called %s times for about %s of work each. Inlining it could "
                 "save about %s.",
                 (gulong)MIN(calls, G_MAXUINT)),
        name, count, each, saving);
}

static int compare_calls(gconstpointer first, gconstpointer second, gpointer flow)
{
    return ORDER_DESCENDING(flow_calls(flow, *(const FunctionId *)first),
                            flow_calls(flow, *(const FunctionId *)second));
}

void flow_add_findings(const Query *query, GArray *findings)
{
    const Flow *flow = query_flow(query);
    if (flow == NULL)
        return;

    g_autoptr(GArray) functions = g_array_copy(query_flat(flow->query)->functions);
    g_array_sort_with_data(functions, compare_calls, (gpointer)flow);
    guint named = 0;

    for (guint i = 0; i < functions->len && named < MOST_NAMED_CANDIDATES; i++) {
        FunctionId function = g_array_index(functions, FunctionId, i);
        double saving = flow_call_seconds(flow, function);
        if (!(flow_inline_factor(flow, function) > 1) ||
            saving < SMALLEST_NAMED_SAVING * flow_seconds(query_total(flow->query)))
            continue;

        Finding finding = {"inline", _("Inlining"), "flow", describe_candidate(query, function),
                           function, NO_ID,         saving};
        g_array_append_val(findings, finding);
        named++;
    }
}
