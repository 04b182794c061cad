#include "features/heap/peak_finding.h"

#include "features/heap/totals.h"
#include "model/order.h"
#include "present/finding.h"

#include <glib/gi18n.h>
#include <signal.h>

#define SMALLEST_PEAK_BYTES (32.0 * 1024 * 1024)
#define FURTHER_OWNER_SHARE 0.1
#define MENTIONED_UNTOUCHED_SHARE 0.05

/* Memory takes no time, so the finding ranks as if it cost this much; but first after a kill. */
#define PEAK_AS_SHARE_OF_RUN 0.02
#define KILL_AS_SHARE_OF_RUN 2.0

enum {
    MOST_OWNERS = 3,
};

static int compare_touched(gconstpointer first, gconstpointer second, gpointer data)
{
    const OwnerTotals *by_owner = data;
    return ORDER_DESCENDING(holding_touched(&by_owner[*(const guint32 *)first].peak),
                            holding_touched(&by_owner[*(const guint32 *)second].peak));
}

static char *describe_touched(const Holding *held)
{
    g_autofree char *bytes = holding_describe(held);
    if (held->untouched < MENTIONED_UNTOUCHED_SHARE * held->bytes)
        return g_steal_pointer(&bytes);

    g_autofree char *touched = unit_format(UNIT_BYTES, holding_touched(held));
    return g_strdup_printf(_("%s in memory, of %s"), touched, bytes);
}

static void add_owner(GString *text, const Owners *owners, guint32 owner, const Holding *held,
                      gboolean is_first)
{
    g_autofree char *place = owner_describe(owners, owner);
    g_autofree char *bytes = describe_touched(held);
    g_string_append_c(text, ' ');
    g_string_append_printf(
        text, is_first ? _("The largest owner is %s, with %s.") : _("Next is %s, with %s."), place,
        bytes);
}

/* The out-of-memory killer and batch systems leave no other trace. */
static gboolean was_killed(const Process *process)
{
    return process->fatal_signal == SIGKILL;
}

static char *describe(const Owners *owners, const Process *process, const HeapTotals *totals,
                      const GArray *ranking)
{
    const Holding *peak = &totals->all.peak;
    g_autofree char *bytes = holding_describe(peak);
    g_autofree char *time = unit_format(UNIT_SECONDS, totals->largest_peak_time);
    GString *text = g_string_new(NULL);
    g_string_printf(text,
                    was_killed(process)
                        ? _("%s was killed, and held %s at its peak, %s into the run.")
                        : _("%s holds %s at its peak, %s into the run."),
                    process->label, bytes, time);

    if (peak->untouched >= MENTIONED_UNTOUCHED_SHARE * peak->bytes) {
        g_autofree char *untouched = unit_format(UNIT_BYTES, peak->untouched);
        g_string_append_c(text, ' ');
        g_string_append_printf(text, _("Of that, %s is allocated but not in memory."), untouched);
    }

    for (guint i = 0; i < MIN(ranking->len, MOST_OWNERS); i++) {
        guint32 owner = g_array_index(ranking, guint32, i);
        const Holding *held = &totals->by_owner[owner].peak;
        if (i == 0 || holding_touched(held) >= FURTHER_OWNER_SHARE * holding_touched(peak))
            add_owner(text, owners, owner, held, i == 0);
    }
    return g_string_free(text, FALSE);
}

static void add_finding(const Query *query, guint32 index, GArray *findings)
{
    const Owners *owners = query_owners(query);
    const Process *process = profile_process(query->profile, index);
    g_autoptr(HeapTotals) totals = heap_totals_of_process(owners, index);
    if (totals->largest_touched < SMALLEST_PEAK_BYTES)
        return;

    g_autoptr(GArray) ranking = table_items_up_to(owners->owners->len);
    g_array_sort_with_data(ranking, compare_touched, totals->by_owner);
    Site site = owners_get(owners, g_array_index(ranking, guint32, 0))->site;
    double share = was_killed(process) ? KILL_AS_SHARE_OF_RUN : PEAK_AS_SHARE_OF_RUN;

    Finding finding = {"memory-peak", _("Peak memory"),
                       "heap",        describe(owners, process, totals, ranking),
                       site.function, index,
                       .line = site,  .ranking_seconds = share * (query->to - query->from)};
    finding.advice = g_strdup(_("To lower the peak, shrink what these lines allocate, or free it "
                                "before the next large allocation."));
    g_array_append_val(findings, finding);
}

/* When one process is killed for its memory, a launcher kills all the others too. */
static guint32 find_largest_killed(const Query *query)
{
    guint32 largest = NO_ID;
    double highest = -1;

    for (guint i = 0; i < query->processes->len; i++) {
        const Process *process = query_process(query, i);
        if (was_killed(process) && process->has_heap_profile &&
            process->peak_resident_bytes > highest) {
            largest = query_process_index(query, i);
            highest = process->peak_resident_bytes;
        }
    }
    return largest;
}

void peak_add_finding(const Query *query, GArray *findings)
{
    guint32 largest = query_heap_totals(query)->largest_process;
    guint32 killed = find_largest_killed(query);

    add_finding(query, largest, findings);
    if (killed != NO_ID && killed != largest)
        add_finding(query, killed, findings);
}
