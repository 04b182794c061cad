#include "features/memory/outliers.h"

#include "features/memory/leaks.h"
#include "model/order.h"

#include <math.h>

/* Among many, one is nothing special if it is this near the median, or too near to see. */
#define USUAL_DEVIATION 0.1
#define VISIBLE_SHARE_OF_LARGEST 0.03

typedef struct {
    guint index;
    double peak;
    double growth;
    double deviation;
} Candidate;

static int compare_peaks(gconstpointer first, gconstpointer second)
{
    return ORDER_ASCENDING(((const Candidate *)first)->peak, ((const Candidate *)second)->peak);
}

static int compare_interest(gconstpointer first, gconstpointer second)
{
    const Candidate *a = first;
    const Candidate *b = second;

    if (a->growth != b->growth)
        return ORDER_DESCENDING(a->growth, b->growth);
    return ORDER_DESCENDING(a->deviation, b->deviation);
}

static void keep_outliers(GArray *candidates)
{
    g_array_sort(candidates, compare_peaks);
    double median = g_array_index(candidates, Candidate, candidates->len / 2).peak;
    double largest = g_array_index(candidates, Candidate, candidates->len - 1).peak;
    double usual = fmax(USUAL_DEVIATION * median, VISIBLE_SHARE_OF_LARGEST * largest);

    for (guint i = 0; i < candidates->len; i++) {
        Candidate *candidate = &g_array_index(candidates, Candidate, i);
        candidate->deviation = fabs(candidate->peak - median);
    }
    g_array_sort(candidates, compare_interest);

    guint count = 0;
    for (; count < COLOUR_COUNT; count++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, count);
        if (candidate->growth == 0 && candidate->deviation <= usual)
            break;
    }
    g_array_set_size(candidates, count);
}

static ColourIndex *colour_processes(const Query *query)
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    for (guint i = 0; i < query->processes->len; i++) {
        guint index = query_process_index(query, i);
        Candidate candidate = {index, query_process(query, i)->peak_resident_bytes,
                               leak_rate_of(query, index)};
        g_array_append_val(candidates, candidate);
    }
    if (candidates->len > COLOUR_COUNT)
        keep_outliers(candidates);

    guint32 holders[COLOUR_COUNT];
    ColourIndex given[COLOUR_COUNT];
    for (guint i = 0; i < COLOUR_COUNT; i++)
        holders[i] = i < candidates->len ? g_array_index(candidates, Candidate, i).index : NO_ID;
    palette_assign(query, PALETTE_PROCESSES, holders, given);

    ColourIndex *colours = g_new(ColourIndex, query->profile->processes->len);
    for (guint i = 0; i < query->profile->processes->len; i++)
        colours[i] = COLOUR_OTHER;
    for (guint i = 0; i < candidates->len; i++)
        colours[holders[i]] = given[i];
    return colours;
}

QUERY_DEFINE_CACHED(const ColourIndex *, query_process_colours, colour_processes, g_free)
