/* Exact calls and elapsed time by routine, after Cray's flowview. */

#include "features/calls/flow.h"
#include "features/calls/flow_check.h"
#include "features/calls/flow_table.h"
#include "features/feature.h"
#include "present/facts.h"

#include <glib/gi18n.h>

enum {
    ROWS_ON_PAPER = 80,
};

static const Process *first_traced_process(const Query *query)
{
    for (guint i = 0; i < query->processes->len; i++) {
        if (process_has_calls(query_process(query, i)))
            return query_process(query, i);
    }
    return query_process(query, 0);
}

static char *describe_traced(const Flow *flow)
{
    Cost total = query_total(flow->query);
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

static GArray *list_facts(const Query *query)
{
    const Flow *flow = query_flow(query);
    const Process *process = first_traced_process(query);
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

    const Profile *profile = query->profile;
    gboolean is_overridden = filter_has_patterns(query->filter);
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

static void compose(Document *document, const Query *query, const ViewOptions *options)
{
    if (options->medium == MEDIUM_WINDOW)
        add_as_sentences(document, query_flow(query));
    else
        document_add_facts(document, list_facts(query));
    document_add_table(document, flow_table_new(query), view_row_limit(options, ROWS_ON_PAPER));
}

static const View flow_view = {
    .name = "flow",
    .section = SECTION_TIME,
    .title = N_("Calls"),
    .without_data = N_("No calls were traced. Compile the program with -finstrument-functions, "
                       "and record it again with vmon."),
    .has_data = query_has_calls,
    .compose = compose,
    .in_report = {.rows = 8},
};

const Feature calls_feature = {
    .views = (const View *const[]){&flow_view, NULL},
    .lists = (const ReportList[]){{"flow", flow_table_new}, {0}},
    .find = flow_add_findings,
    .check = flow_check_against_samples,
};
