#include "features/messages/findings.h"

#include "features/budget/budget.h"
#include "features/messages/analysis/blame.h"
#include "features/messages/charts/trace_state.h"
#include "model/abbreviation.h"
#include "model/order.h"
#include "query/line_profile.h"

#include <glib/gi18n.h>

enum {
    LONGEST_NAME = 80,
    MOST_WAITS = 4,
    MOST_UNFINISHED_CALLS = 4,
    FEWEST_TINY_MESSAGES = 1000,
};

/* Of all lanes' time together, or of one lane's. */
#define NOTABLE_SHARE 0.03
#define NOTABLE_SHARE_OF_ONE 0.2
#define SHORTEST_NOTABLE_SECONDS 1e-3
#define TINY_MESSAGES_PER_SECOND 1000.0
#define MOSTLY_COMPUTING 0.8
#define WELL_BALANCED 0.9

static const struct {
    const char *kind;
    const char *title;
    const char *view;
    const char *advice;
} wait_names[WAIT_KIND_COUNT] = {
    {"late-sender", N_("Late sender"), "spacetime",
     N_("Give the sender less work before it sends, or send as soon as the data is ready. Or let "
        "the receiver post a non-blocking receive, and do other work before it waits.")},
    {"late-receiver", N_("Late receiver"), "spacetime",
     N_("Post the receive earlier. Or let the sender use a non-blocking send, and do other work "
        "before it waits.")},
    {"collective-wait", N_("Wait at a collective"), "gantt",
     N_("Share the work before the collective more evenly. Where the late process changes from one "
        "call to the next, call the collective less often, or use its non-blocking form.")},
};

static int compare_blames(gconstpointer first, gconstpointer second)
{
    return ORDER_DESCENDING(((const Blame *)first)->seconds, ((const Blame *)second)->seconds);
}

static gboolean is_notable(const Tally *tally, double seconds)
{
    double share = MIN(NOTABLE_SHARE * tally->lanes->len, NOTABLE_SHARE_OF_ONE);
    return seconds >= SHORTEST_NOTABLE_SECONDS && seconds >= share * tally_elapsed(tally);
}

static GArray *find_longest_waits(const Tally *tally)
{
    GArray *blames = g_array_new(FALSE, FALSE, sizeof(Blame));

    for (TraceSiteId site = 0; site < tally->trace->sites->len; site++) {
        for (WaitKind kind = 0; kind < WAIT_KIND_COUNT; kind++) {
            Blame blame = {site, kind, tally->by_site[site].waiting[kind]};
            if (is_notable(tally, blame.seconds))
                g_array_append_val(blames, blame);
        }
    }
    g_array_sort(blames, compare_blames);
    g_array_set_size(blames, MIN(blames->len, MOST_WAITS));
    blame_assign(tally, (Blame *)blames->data, blames->len);
    return blames;
}

static char *describe_waiters(const Trace *trace, const Blame *blame)
{
    const char *label = trace_lane(trace, blame->longest_waiter)->label;
    guint others = blame->waiter_count - 1;
    if (others == 0)
        return g_strdup(label);

    /* Translators: "rank 3 and 2 others". */
    return g_strdup_printf(ngettext("%s and %u other", "%s and %u others", others), label, others);
}

static char *describe_loss(const Tally *tally, const Blame *blame)
{
    g_autofree char *place = trace_site_describe(trace_site(tally->trace, blame->site));
    g_autofree char *waiters = describe_waiters(tally->trace, blame);
    g_autofree char *lost = unit_format(UNIT_SECONDS, blame->seconds);
    g_autofree char *share =
        unit_format(UNIT_SHARE, blame->seconds / tally->lanes->len / tally_elapsed(tally));

    return g_strdup_printf(
        blame->kind == WAIT_FOR_SENDER
            ? _("Late senders cost %s (%s of the time): they hold up %s in %s.")
        : blame->kind == WAIT_FOR_RECEIVER
            ? _("Late receivers cost %s (%s of the time): they hold up %s in %s.")
            : _("Late arrivals at a collective cost %s (%s of the time): they hold up %s in %s."),
        lost, share, waiters, place);
}

static char *describe_culprit(const Trace *trace, const Blame *blame)
{
    const char *culprit = trace_lane(trace, blame->culprit)->label;
    g_autofree char *call = trace_site_describe(trace_site(trace, blame->late_call));
    g_autofree char *region =
        blame->region != NO_ID ? abbreviate_to(trace_site(trace, blame->region)->name, LONGEST_NAME)
                               : NULL;

    if (region == NULL && blame->late_call == blame->site)
        return g_strdup_printf(_("The delay mostly starts with %s."), culprit);
    if (region == NULL)
        return g_strdup_printf(_("The delay mostly starts with %s, which comes late to %s."),
                               culprit, call);
    if (blame->late_call == blame->site)
        return g_strdup_printf(_("The delay mostly starts with %s, which is still in %s."), culprit,
                               region);
    return g_strdup_printf(
        _("The delay mostly starts with %s, which is still in %s and so comes late to %s."),
        culprit, region, call);
}

/* Where the late lane spent the time, as far as it is known, and otherwise the call that it came
 * late to. The call that waits is not at fault. */
static Site find_cause(const Query *query, const Trace *trace, const Blame *blame)
{
    FunctionId busy = blame->region != NO_ID ? trace_site(trace, blame->region)->function : NO_ID;
    if (busy != NO_ID)
        return line_profile_hottest(query, busy);

    const TraceSite *call = trace_site(trace, blame->late_call);
    return (Site){call->function, call->file, call->line};
}

static void add_waits(const Query *query, const Tally *tally, GArray *findings)
{
    g_autoptr(GArray) blames = find_longest_waits(tally);

    for (guint i = 0; i < blames->len; i++) {
        const Blame *blame = &g_array_index(blames, Blame, i);
        g_autofree char *loss = describe_loss(tally, blame);
        g_autofree char *culprit = describe_culprit(tally->trace, blame);
        Site cause = find_cause(query, tally->trace, blame);

        Finding finding = {wait_names[blame->kind].kind,
                           _(wait_names[blame->kind].title),
                           wait_names[blame->kind].view,
                           g_strjoin(" ", loss, culprit, NULL),
                           cause.function,
                           trace_lane(tally->trace, blame->culprit)->process_index,
                           blame->seconds / tally->lanes->len,
                           cause,
                           .advice = g_strdup(_(wait_names[blame->kind].advice)),
                           .reveal = trace_state_reveal_wait,
                           .subject = id_pair(blame->longest_wait.lane, blame->longest_wait.index)};
        g_array_append_val(findings, finding);
    }
}

static void add_tiny_messages(const Tally *tally, GArray *findings)
{
    double lane_seconds = tally_elapsed(tally) * tally->lanes->len;
    if (tally->tiny_sends < FEWEST_TINY_MESSAGES ||
        ((double)tally->tiny_sends < TINY_MESSAGES_PER_SECOND * lane_seconds &&
         !is_notable(tally, tally->tiny_overhead)))
        return;

    TraceSiteId worst = 0;
    for (TraceSiteId site = 0; site < tally->trace->sites->len; site++)
        worst = tally->by_site[site].tiny_sends > tally->by_site[worst].tiny_sends ? site : worst;

    g_autofree char *count = unit_format(UNIT_COUNT, (double)tally->tiny_sends);
    g_autofree char *limit = unit_format(UNIT_BYTES, TALLY_TINY_BYTES);
    g_autofree char *lost = unit_format(UNIT_SECONDS, tally->tiny_overhead);
    g_autofree char *place = trace_site_describe(trace_site(tally->trace, worst));
    Finding finding = {
        "tiny-messages",
        _("Tiny messages"),
        "traffic",
        g_strdup_printf(
            ngettext("%s message carries no more than %s, and its call takes %s. Its sender is %s.",
                     "%s messages carry no more than %s each, and their calls "
                     "take %s. The commonest sender is %s.",
                     (gulong)tally->tiny_sends),
            count, limit, lost, place),
        trace_site(tally->trace, worst)->function,
        NO_ID,
        tally->tiny_overhead / tally->lanes->len};
    finding.advice =
        g_strdup(_("Gather what goes to one receiver in a buffer, and send it as one message."));
    g_array_append_val(findings, finding);
}

/* A trace cannot tell computing from a sleep, or from the wait for a CPU. */
static void explain_busy_time(const Query *query, GString *text)
{
    if (!query_has_waits(query))
        return;

    const Budget *budget = query_budget(query);
    double outside = budget->total - budget->seconds[BUDGET_MPI];
    if (budget->seconds[BUDGET_COMPUTE] >= MOSTLY_COMPUTING * outside)
        return;

    g_autofree char *kinds = budget_describe(query);
    g_string_append_c(text, ' ');
    g_string_append_printf(text, _("Not all of that is computing: the run's time budget is %s."),
                           kinds);
}

static void add_efficiency(const Query *query, const Tally *tally, GArray *findings)
{
    if (tally->lanes->len < 2 ||
        tally->seconds.of[STATE_OVERHEAD] + tally->seconds.of[STATE_IDLE] == 0)
        return;

    Efficiency efficiency = tally_efficiency(tally);
    g_autofree char *parallel =
        unit_format(UNIT_SHARE, efficiency.load_balance * efficiency.communication);
    g_autofree char *balance = unit_format(UNIT_SHARE, efficiency.load_balance);
    g_autofree char *communication = unit_format(UNIT_SHARE, efficiency.communication);
    GString *text = g_string_new(NULL);
    g_string_printf(text,
                    _("The processes are busy outside the library's calls for %s of the traced "
                      "time: the load balance is %s, and the communication efficiency %s."),
                    parallel, balance, communication);

    const Lane *busiest = trace_lane(tally->trace, efficiency.busiest);
    if (efficiency.load_balance < WELL_BALANCED) {
        g_autofree char *most =
            unit_format(UNIT_SECONDS, tally->by_lane[efficiency.busiest].seconds.of[STATE_BUSY]);
        g_autofree char *least =
            unit_format(UNIT_SECONDS, tally->by_lane[efficiency.least_busy].seconds.of[STATE_BUSY]);
        g_string_append_c(text, ' ');
        g_string_append_printf(text, _("The busiest is %s, with %s, while %s has %s."),
                               busiest->label, most,
                               trace_lane(tally->trace, efficiency.least_busy)->label, least);
    }
    explain_busy_time(query, text);

    /* Its seconds are those of the waits, which have findings of their own. */
    Finding finding = {"efficiency",  _("Parallel efficiency"),
                       "utilization", g_string_free(text, FALSE),
                       NO_ID,         NO_ID};
    g_array_append_val(findings, finding);
}

static const Call *unfinished_call(const Tally *tally, const Lane *lane)
{
    const Call *call = lane_is_in_call(lane) ? lane_call(lane, lane->calls->len - 1) : NULL;
    return call != NULL && call->enter <= tally->to ? call : NULL;
}

static void add_unfinished_calls(const Tally *tally, GArray *findings)
{
    g_autoptr(GString) list = g_string_new(NULL);
    Finding finding = {"unfinished", _("Unfinished calls"), "spacetime", NULL, NO_ID, NO_ID};
    guint count = 0;

    for (guint row = 0; row < tally->lanes->len; row++) {
        const Lane *lane = tally_lane(tally, row);
        const Call *call = unfinished_call(tally, lane);
        if (call == NULL)
            continue;

        finding.seconds += tally_overlap(tally, call->enter, call->leave) / tally->lanes->len;
        if (++count > MOST_UNFINISHED_CALLS)
            continue;
        g_autofree char *place = trace_site_describe(trace_site(tally->trace, call->site));
        g_autofree char *seconds = unit_format(UNIT_SECONDS, call->leave - call->enter);
        g_string_append(list, count > 1 ? "; " : "");
        /* Translators: "rank 1 for 3.20 s in MPI_Recv". */
        g_string_append_printf(list, _("%s for %s in %s"), lane->label, seconds, place);
    }
    if (count == 0)
        return;

    finding.text = g_strdup_printf(
        ngettext("When the trace ends, %u process is still in a call: %s%s.",
                 "When the trace ends, %u processes are still in calls: %s%s.", count),
        count, list->str, count > MOST_UNFINISHED_CALLS ? "; …" : "");
    g_array_append_val(findings, finding);
}

void trace_findings_add(const Query *query, GArray *findings)
{
    if (!query_has_trace(query))
        return;
    add_unfinished_calls(query_tally(query), findings);
    add_waits(query, query_tally(query), findings);
    add_tiny_messages(query_tally(query), findings);
    add_efficiency(query, query_tally(query), findings);
}
