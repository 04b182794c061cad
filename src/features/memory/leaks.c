#include "features/memory/leaks.h"

#include "features/memory/heap_growth.h"
#include "model/order.h"
#include "present/finding.h"

#include <glib/gi18n.h>

/* A leak takes no time, but it can end the job. It ranks as if it cost this much. */
#define LEAK_AS_SHARE_OF_RUN 0.1

typedef struct {
    double bytes_per_second; /* 0 if the process does not leak. */
    HeapGrowth heap;
} Leak;

/* A filter of threads or routines hides part of the heap, which then explains nothing. */
static gboolean shows_whole_heap(const Query *query)
{
    return query->filter->threads->len == 0 && query->filter->within == NULL;
}

static Leak find_leak(const Query *query, const Process *process)
{
    Growth growth;
    gboolean grows =
        growth_find(process, query->from - process->start, query->to - process->start, &growth);
    if (!process->has_heap_profile)
        return (Leak){grows ? growth.bytes_per_second : 0};

    HeapGrowth heap = heap_growth_find(query_owners(query), process, grows ? &growth : NULL);
    gboolean is_outside_heap = grows && !heap.explains_process && shows_whole_heap(query);
    return (Leak){is_outside_heap ? growth.bytes_per_second : heap.bytes_per_second, heap};
}

/* By process index. */
static Leak *find_leaks(const Query *query)
{
    Leak *leaks = g_new0(Leak, query->profile->processes->len);
    for (guint i = 0; i < query->processes->len; i++)
        leaks[query_process_index(query, i)] = find_leak(query, query_process(query, i));
    return leaks;
}

static const Leak *query_leaks(const Query *query);
QUERY_DEFINE_CACHED(const Leak *, query_leaks, find_leaks, g_free)

double leak_rate_of(const Query *query, guint process_index)
{
    return query_leaks(query)[process_index].bytes_per_second;
}

static char *describe_growth(const Query *query, const Process *process, const Leak *leak)
{
    g_autofree char *rate = unit_format(UNIT_BYTES_PER_SECOND, leak->bytes_per_second);
    g_autofree char *peak = unit_format(
        UNIT_BYTES, filter_limits_time(query->filter)
                        ? process_highest_between(process, GAUGE_RESIDENT, query->from, query->to)
                        : process->peak_resident_bytes);

    GString *text = g_string_new(NULL);
    g_string_printf(text, _("%s seems to leak: it keeps growing by %s, and reached %s."),
                    process->label, rate, peak);
    if (process->has_heap_profile) {
        g_string_append_c(text, ' ');
        g_string_append(text, _("Its live heap does not grow as much."));
    }
    return g_string_free(text, FALSE);
}

static char *describe_owners(const Query *query, const Process *process, const Leak *leak)
{
    g_autofree char *rate = unit_format(UNIT_BYTES_PER_SECOND, leak->bytes_per_second);
    GString *text = g_string_new(NULL);
    g_string_printf(text, _("%s seems to leak: its heap keeps growing by %s."), process->label,
                    rate);

    for (guint i = 0; i < leak->heap.count; i++) {
        const LeakingOwner *leaking = &leak->heap.owners[i];
        g_autofree char *place = owner_describe(query_owners(query), leaking->owner);
        g_autofree char *held = holding_describe(&leaking->held);
        g_string_append_c(text, ' ');
        g_string_append_printf(text,
                               i == 0 ? _("The growth is in %s, which holds %s at the end.")
                                      : _("There is more in %s, with %s."),
                               place, held);
    }
    return g_string_free(text, FALSE);
}

static Finding make_finding(const Query *query, guint index)
{
    const Process *process = profile_process(query->profile, index);
    const Leak *leak = &query_leaks(query)[index];
    Finding finding = {"leak",
                       _("Leak"),
                       "memory",
                       .function = NO_ID,
                       .process = index,
                       .ranking_seconds = LEAK_AS_SHARE_OF_RUN * (query->to - query->from),
                       .bytes_per_second = leak->bytes_per_second};

    if (leak->heap.count == 0) {
        finding.text = describe_growth(query, process, leak);
        finding.advice = g_strdup(
            process->has_heap_profile
                ? _("Look for shared files that stay mapped, threads that are never joined, or "
                    "freed blocks that the allocator cannot reuse.")
                : _("To learn which line holds the memory, record with plain vmon."));
        return finding;
    }

    finding.view = "heap";
    finding.text = describe_owners(query, process, leak);
    finding.line = owners_get(query_owners(query), leak->heap.owners[0].owner)->site;
    finding.function = finding.line.function;
    finding.advice = g_strdup(_("Free that memory once it has been used. If it is kept on purpose, "
                                "limit how much, or write it out as the run goes."));
    return finding;
}

static int compare_leaks(gconstpointer first, gconstpointer second)
{
    return ORDER_DESCENDING(((const Finding *)first)->bytes_per_second,
                            ((const Finding *)second)->bytes_per_second);
}

void leaks_add_findings(const Query *query, GArray *findings)
{
    for (guint i = 0; i < query->processes->len; i++) {
        if (leak_rate_of(query, query_process_index(query, i)) > 0) {
            Finding finding = make_finding(query, query_process_index(query, i));
            g_array_append_val(findings, finding);
        }
    }
    g_array_sort(findings, compare_leaks);
}
