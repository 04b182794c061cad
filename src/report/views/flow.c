/* Exact calls and elapsed time by routine, after Cray's flowview. */

#include "analysis/flow.h"
#include "analysis/facts.h"
#include "report/views.h"
#include "tables/flow_table.h"

#include <glib/gi18n.h>

enum {
    ROWS_ON_PAPER = 80,
};

static gboolean has_data(const Analysis *analysis)
{
    return analysis->flow != NULL;
}

static const Process *first_traced_process(const Analysis *analysis)
{
    for (guint i = 0; i < analysis->processes->len; i++) {
        if (process_has_calls(analysis_process(analysis, i)))
            return analysis_process(analysis, i);
    }
    return analysis_process(analysis, 0);
}

static char *describe_traced(const Flow *flow)
{
    Cost total = call_tree_node(flow->tree, CALL_TREE_ROOT)->total;
    g_autofree char *calls = unit_format(UNIT_COUNT, (double)total.hits);
    g_autofree char *time = unit_format(UNIT_SECONDS, flow_seconds(total));
    return g_strdup_printf(ngettext("%s call, in %s of elapsed time over all threads",
                                    "%s calls, in %s of elapsed time over all threads",
                                    (gulong)total.hits),
                           calls, time);
}

static char *describe_overhead(const TracingOverhead *overhead)
{
    g_autofree char *all =
        unit_format(UNIT_SECONDS, overhead->timed_seconds + overhead->untimed_seconds);
    g_autofree char *timed =
        unit_format(UNIT_SECONDS, overhead->timed_seconds / overhead->timed_calls);
    if (overhead->untimed_calls == 0)
        return g_strdup_printf(_("%s, or %s per call; this estimate is subtracted"), all, timed);

    g_autofree char *untimed =
        unit_format(UNIT_SECONDS, overhead->untimed_seconds / overhead->untimed_calls);
    return g_strdup_printf(
        _("%s, or %s per timed call and %s per other call; this estimate is subtracted"), all,
        timed, untimed);
}

static GArray *list_facts(const Analysis *analysis)
{
    const Flow *flow = analysis->flow;
    const Process *process = first_traced_process(analysis);
    GArray *facts = facts_new();

    facts_add(facts, _("Executable"), g_strdup(process->executable));
    if (process->only_file == NULL) {
        facts_add(facts, _("Host"), g_strdup(process->key.host));
        facts_add(facts, _("Started"), facts_format_date(process->start_unix));
    }
    facts_add(facts, _("Traced"), describe_traced(flow));
    facts_add(facts, _("Deepest stack"), unit_format(UNIT_COUNT, flow->deepest_stack));
    if (flow->overhead.timed_calls > 0)
        facts_add(facts, _("Tracing overhead"), describe_overhead(&flow->overhead));

    const Profile *profile = analysis->profile;
    gboolean is_overridden =
        analysis->filter->included != NULL || analysis->filter->excluded != NULL;
    if (profile->included_routines != NULL && !is_overridden)
        facts_add(facts, _("Included"), g_strdup(profile->included_routines));
    if (profile->excluded_routines != NULL && !is_overridden)
        facts_add(facts, _("Excluded"), g_strdup(profile->excluded_routines));
    return facts;
}

/* The window would cut these facts short, and has the others on its overview. */
static void add_as_sentences(Document *document, const Flow *flow)
{
    g_autofree char *traced = describe_traced(flow);
    g_autofree char *first = g_strdup_printf("%s: %s. %s: %u.", _("Traced"), traced,
                                             _("Deepest stack"), flow->deepest_stack);
    document_add_text(document, BLOCK_BULLET, first);
    if (flow->overhead.timed_calls == 0)
        return;

    g_autofree char *overhead = describe_overhead(&flow->overhead);
    g_autofree char *second = g_strdup_printf("%s: %s.", _("Tracing overhead"), overhead);
    document_add_text(document, BLOCK_BULLET, second);
}

static void compose(Document *document, const Analysis *analysis, const ViewOptions *options)
{
    if (options->medium == MEDIUM_WINDOW)
        add_as_sentences(document, analysis->flow);
    else
        document_add_facts(document, list_facts(analysis));
    document_add_table(document, flow_table_new(analysis), view_row_limit(options, ROWS_ON_PAPER));
}

const View flow_view = {
    .name = "flow",
    .group = N_("Time"),
    .title = N_("Calls"),
    .without_data = N_("No calls were traced. Compile the program with -finstrument-functions, "
                       "and record it again with vmon."),
    .has_data = has_data,
    .compose = compose,
};
