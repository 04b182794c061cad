#include "analysis/flow.h"

#include "analysis/findings.h"
#include "model/order.h"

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

static void note_flags(Flow *flow, const Code *code, const Thread *thread)
{
    for (guint i = 0; i < thread->calls->len; i++) {
        const FlowTally *tally = &g_array_index(thread->calls, FlowTally, i);
        LocationId location = code_stack(code, tally->stack)->location;
        FunctionId function = code_site(code, location, 0)->function;
        flow->is_estimated[function] |= (tally->flags & CALLS_ARE_ESTIMATED) != 0;
        flow->is_ever_called[function] |= tally->calls > 0 && !(tally->flags & CALLS_ARE_INLINED);
    }
}

static void note_process(Flow *flow, const Analysis *analysis, const Process *process)
{
    flow->overhead.timed_calls += process->tracing_overhead.timed_calls;
    flow->overhead.timed_seconds += process->tracing_overhead.timed_seconds;
    flow->overhead.untimed_calls += process->tracing_overhead.untimed_calls;
    flow->overhead.untimed_seconds += process->tracing_overhead.untimed_seconds;

    for (guint i = 0; i < process->threads->len; i++) {
        const Thread *thread = g_ptr_array_index(process->threads, i);
        if (filter_keeps_thread(analysis->filter, thread))
            note_flags(flow, analysis->code, thread);
    }
}

Flow *flow_new(const Analysis *analysis)
{
    const Code *code = analysis->code;
    EventId event = profile_traced_event(analysis->profile);
    g_autoptr(Costs) costs =
        event != NO_ID ? costs_new(analysis->profile, analysis->filter, event) : NULL;
    if (costs == NULL || cost_is_nothing(costs->total))
        return NULL;

    Flow *flow = g_new0(Flow, 1);
    flow->costs = g_steal_pointer(&costs);
    flow->tree = call_tree_new_top_down(code, flow->costs);
    flow->flat = flat_new(code, flow->costs, flow->tree);
    flow->is_estimated = g_new0(gboolean, code->functions->len);
    flow->is_ever_called = g_new0(gboolean, code->functions->len);

    for (guint i = 0; i < analysis->processes->len; i++)
        note_process(flow, analysis, analysis_process(analysis, i));
    for (NodeId id = CALL_TREE_ROOT + 1; id < call_tree_node_count(flow->tree); id++)
        flow->deepest_stack = MAX(flow->deepest_stack, call_tree_node(flow->tree, id)->depth + 1);
    return flow;
}

void flow_free(Flow *flow)
{
    g_free(flow->is_ever_called);
    g_free(flow->is_estimated);
    flat_free(flow->flat);
    call_tree_free(flow->tree);
    costs_free(flow->costs);
    g_free(flow);
}

double flow_share(const Flow *flow, Cost cost)
{
    guint64 total = flow->costs->total.weight;
    return total > 0 ? (double)cost.weight / (double)total : 0;
}

double flow_call_seconds(const Flow *flow, FunctionId function)
{
    return flow_calls(flow, function) * SECONDS_PER_CALL;
}

/* gmon.out's times are sampled, so there a short one is merely unknown. */
static gboolean lacks_time(const Flow *flow, FunctionId function)
{
    return flow->overhead.timed_calls == 0 && flow->flat->by_function[function].self.weight == 0;
}

double flow_inline_factor(const Flow *flow, FunctionId function)
{
    double calls = flow_calls(flow, function);
    if (calls == 0 || !flow->is_ever_called[function] || lacks_time(flow, function))
        return NAN;

    double own_seconds = fmax(flow_seconds(flow->flat->by_function[function].self),
                              calls * SHORTEST_ROUTINE_SECONDS);
    return flow_call_seconds(flow, function) / own_seconds / SHARE_WORTH_INLINING;
}

static char *describe_candidate(const Analysis *analysis, FunctionId function)
{
    const Flow *flow = analysis->flow;
    double calls = flow_calls(flow, function);
    g_autofree char *name = finding_short_name(analysis, function);
    g_autofree char *count = unit_format(UNIT_COUNT, calls);
    g_autofree char *each =
        unit_format(UNIT_SECONDS, flow_seconds(flow->flat->by_function[function].self) / calls);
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

void flow_add_findings(const Analysis *analysis, GArray *findings)
{
    const Flow *flow = analysis->flow;
    if (flow == NULL)
        return;

    g_autoptr(GArray) functions = g_array_copy(flow->flat->functions);
    g_array_sort_with_data(functions, compare_calls, (gpointer)flow);
    guint named = 0;

    for (guint i = 0; i < functions->len && named < MOST_NAMED_CANDIDATES; i++) {
        FunctionId function = g_array_index(functions, FunctionId, i);
        double saving = flow_call_seconds(flow, function);
        if (!(flow_inline_factor(flow, function) > 1) ||
            saving < SMALLEST_NAMED_SAVING * flow_seconds(flow->costs->total))
            continue;

        Finding finding = {"inline", _("Inlining"), "flow", describe_candidate(analysis, function),
                           function, NO_ID,         saving};
        g_array_append_val(findings, finding);
        named++;
    }
}
