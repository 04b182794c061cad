#include "features/messages/analysis/regions.h"

#include "model/order.h"

static int compare_sites(gconstpointer first, gconstpointer second, gpointer data)
{
    const TraceSiteTally *by_site = data;
    const TraceSiteTally *a = &by_site[*(const TraceSiteId *)first];
    const TraceSiteTally *b = &by_site[*(const TraceSiteId *)second];
    return a->seconds != b->seconds ? ORDER_DESCENDING(a->seconds, b->seconds)
                                    : ORDER_DESCENDING(a->count, b->count);
}

GArray *trace_sites_by_time(const Tally *tally, gboolean are_regions)
{
    GArray *sites = g_array_new(FALSE, FALSE, sizeof(TraceSiteId));
    for (TraceSiteId id = 0; id < tally->trace->sites->len; id++) {
        const TraceSiteTally *sums = &tally->by_site[id];
        if (trace_site(tally->trace, id)->is_region == are_regions &&
            (sums->count > 0 || sums->seconds > 0))
            g_array_append_val(sites, id);
    }
    g_array_sort_with_data(sites, compare_sites, tally->by_site);
    return sites;
}

/* A routine whose time is mostly its callees' has no colour elsewhere, and gets one that is free.
 */
TraceRegions *trace_regions_new(const Query *query)
{
    const Trace *trace = query_tally(query)->trace;
    TraceRegions regions = {trace_sites_by_time(query_tally(query), TRUE),
                            g_new(ColourIndex, trace->sites->len)};
    guint coloured_count = MIN(regions.sites->len, COLOUR_COUNT);
    gboolean is_taken[COLOUR_COUNT] = {0};

    for (TraceSiteId id = 0; id < trace->sites->len; id++)
        regions.colours[id] = COLOUR_OTHER;
    for (guint i = 0; i < coloured_count; i++) {
        TraceSiteId id = g_array_index(regions.sites, TraceSiteId, i);
        FunctionId function = trace_site(trace, id)->function;
        ColourIndex colour =
            function != NO_ID ? query_function_colour(query, function) : COLOUR_OTHER;
        if (colour >= 0) {
            regions.colours[id] = colour;
            is_taken[colour] = TRUE;
        }
    }

    ColourIndex spare = 0;
    for (guint i = 0; i < coloured_count; i++) {
        TraceSiteId id = g_array_index(regions.sites, TraceSiteId, i);
        while (spare < COLOUR_COUNT && is_taken[spare])
            spare++;
        if (regions.colours[id] == COLOUR_OTHER && spare < COLOUR_COUNT)
            regions.colours[id] = spare++;
    }
    return g_memdup2(&regions, sizeof regions);
}

void trace_regions_free(TraceRegions *regions)
{
    g_array_unref(regions->sites);
    g_free(regions->colours);
    g_free(regions);
}
