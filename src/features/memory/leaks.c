#include "features/memory/leaks.h"

#include "features/memory/first_touch.h"
#include "model/order.h"
#include "present/finding.h"

#include <glib/gi18n.h>

/* A leak takes no time, but it can end the job. It ranks as if it cost this much. */
#define LEAK_AS_SHARE_OF_RUN 0.1

static gboolean find_growth(const Query *query, const Process *process, Growth *growth)
{
    return growth_find(process, query->from - process->start, query->to - process->start, growth);
}

static double *find_growth_rates(const Query *query)
{
    double *rates = g_new0(double, query->profile->processes->len);

    for (guint i = 0; i < query->processes->len; i++) {
        Growth growth;
        if (find_growth(query, query_process(query, i), &growth))
            rates[query_process_index(query, i)] = growth.bytes_per_second;
    }
    return rates;
}

QUERY_DEFINE_CACHED(const double *, query_growth_rates, find_growth_rates, g_free)

static char *describe_leak(const Query *query, const Process *process, const Growth *growth,
                           const Site *site)
{
    g_autofree char *rate = unit_format(UNIT_BYTES_PER_SECOND, growth->bytes_per_second);
    g_autofree char *peak = unit_format(
        UNIT_BYTES, filter_limits_time(query->filter)
                        ? process_highest_between(process, GAUGE_RESIDENT, query->from, query->to)
                        : process->peak_resident_bytes);

    GString *text = g_string_new(NULL);
    g_string_printf(text, _("%s seems to leak: it keeps growing by %s, and reached %s."),
                    process->label, rate, peak);
    if (site == NULL)
        return g_string_free(text, FALSE);

    g_autofree char *place = finding_describe_site(query, site);
    g_string_append_c(text, ' ');
    g_string_append_printf(text, _("Most new memory is first touched in %s."), place);
    return g_string_free(text, FALSE);
}

static int compare_leaks(gconstpointer first, gconstpointer second)
{
    return ORDER_DESCENDING(((const Finding *)first)->bytes_per_second,
                            ((const Finding *)second)->bytes_per_second);
}

void leaks_add_findings(const Query *query, GArray *findings)
{
    for (guint i = 0; i < query->processes->len; i++) {
        const Process *process = query_process(query, i);
        guint index = query_process_index(query, i);
        Growth growth;
        if (query_growth_rates(query)[index] == 0 || !find_growth(query, process, &growth))
            continue;

        const Site *site = first_touch_find(query->profile, process, &growth);
        Finding finding = {"leak",
                           _("Leak"),
                           "memory",
                           describe_leak(query, process, &growth, site),
                           site != NULL ? site->function : NO_ID,
                           index,
                           .ranking_seconds = LEAK_AS_SHARE_OF_RUN * (query->to - query->from),
                           .bytes_per_second = growth.bytes_per_second};
        g_array_append_val(findings, finding);
    }
    g_array_sort(findings, compare_leaks);
}
