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

/* As in the heap view. */
static int compare_owners(gconstpointer first, gconstpointer second, gpointer data)
{
    const OwnerTotals *a = (const OwnerTotals *)data + *(const guint32 *)first;
    const OwnerTotals *b = (const OwnerTotals *)data + *(const guint32 *)second;
    int order = ORDER_DESCENDING(a->peak.bytes, b->peak.bytes);
    return order != 0 ? order : ORDER_DESCENDING(a->allocated.bytes, b->allocated.bytes);
}

/* A reservation that is never used costs nothing, so this is the owner to work on. */
static guint32 find_most_touched(const Owners *owners, const HeapTotals *totals)
{
    guint32 most = 0;
    for (guint32 owner = 1; owner < owners->owners->len; owner++) {
        if (holding_touched(&totals->by_owner[owner].peak) >
            holding_touched(&totals->by_owner[most].peak))
            most = owner;
    }
    return most;
}

static char *describe_touched(const Holding *held)
{
    g_autofree char *bytes = holding_describe(held);
    if (held->untouched < MENTIONED_UNTOUCHED_SHARE * held->bytes)
        return g_steal_pointer(&bytes);

    g_autofree char *touched = unit_format(UNIT_BYTES, holding_touched(held));
    return g_strdup_printf(_("%s, of which %s is in memory"), bytes, touched);
}

static void add_owners(GString *text, const Owners *owners, const HeapTotals *totals)
{
    g_autoptr(GArray) ranking = table_items_up_to(owners->owners->len);
    g_array_sort_with_data(ranking, compare_owners, totals->by_owner);
    guint32 most_touched = find_most_touched(owners, totals);
    double smallest = FURTHER_OWNER_SHARE * holding_touched(&totals->all.peak);

    for (guint i = 0; i < ranking->len; i++) {
        guint32 owner = g_array_index(ranking, guint32, i);
        const Holding *held = &totals->by_owner[owner].peak;
        gboolean is_next = i < MOST_OWNERS && held->bytes >= smallest;
        if (i > 0 && !is_next && owner != most_touched)
            continue;

        g_autofree char *place = owner_describe(owners, owner);
        g_autofree char *bytes = describe_touched(held);
        g_string_append_c(text, ' ');
        if (i == 0)
            g_string_append_printf(text, _("The largest owner is %s, with %s."), place, bytes);
        else if (is_next)
            g_string_append_printf(text, _("Next is %s, with %s."), place, bytes);
        else
            g_string_append_printf(text, _("The owner with the most in memory is %s, with %s."),
                                   place, bytes);
    }
}

/* The out-of-memory killer and batch systems leave no other trace. */
static gboolean was_killed(const Process *process)
{
    return process->fatal_signal == SIGKILL;
}

static char *describe(const Owners *owners, const Process *process, const HeapTotals *totals)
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

    add_owners(text, owners, totals);
    return g_string_free(text, FALSE);
}

static const char *advise(const Holding *peak)
{
    if (peak->untouched >= MENTIONED_UNTOUCHED_SHARE * peak->bytes)
        return _("Only the part that is in memory takes up RAM. To lower that, shrink what these "
                 "lines allocate, or free it before the next large allocation.");
    return _("To lower the peak, shrink what these lines allocate, or free it before the next "
             "large allocation.");
}

static void add_finding(const Query *query, guint32 index, GArray *findings)
{
    const Owners *owners = query_owners(query);
    const Process *process = profile_process(query->profile, index);
    g_autoptr(HeapTotals) totals = heap_totals_of_process(owners, index);
    if (totals->largest_touched < SMALLEST_PEAK_BYTES)
        return;

    Site site = owners_get(owners, find_most_touched(owners, totals))->site;
    double share = was_killed(process) ? KILL_AS_SHARE_OF_RUN : PEAK_AS_SHARE_OF_RUN;

    Finding finding = {"memory-peak", _("Peak memory"),
                       "heap",        describe(owners, process, totals),
                       site.function, index,
                       .line = site,  .ranking_seconds = share * (query->to - query->from)};
    finding.advice = g_strdup(advise(&totals->all.peak));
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
