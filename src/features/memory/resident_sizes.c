#include "features/memory/resident_sizes.h"

#include <math.h>

/* About as long as the monitor takes to count shared pages again. */
#define SHORTEST_LAG_SECONDS 2.0
#define LAG_SECONDS_PER_BYTE 12e-9

static double *values_of(Process *process, guint index)
{
    return g_array_index(process->readings, Reading, index).values;
}

/* Others begin to share a page without its first user noticing. Until that is counted again, their
 * shares would add up to more than the page, so a rise in sharing is dated back. */
static void date_sharing_back(Process *process)
{
    double shared = NAN; /* What the reading after this one leaves to others. */
    double next_shared = 0;
    double next_time = INFINITY;

    for (guint i = process->readings->len; i-- > 0;) {
        double *values = values_of(process, i);
        if (!(values[GAUGE_PROPORTIONAL] > 0)) {
            values[GAUGE_PROPORTIONAL] = NAN;
            continue;
        }

        double own_shared = values[GAUGE_RESIDENT] - values[GAUGE_PROPORTIONAL];
        if (own_shared != shared && !isnan(shared)) {
            next_shared = shared;
            next_time = process_reading(process, i + 1)->time;
        }
        shared = own_shared;

        double lag = fmax(SHORTEST_LAG_SECONDS, LAG_SECONDS_PER_BYTE * values[GAUGE_RESIDENT]);
        if (next_time - process_reading(process, i)->time <= lag)
            values[GAUGE_PROPORTIONAL] =
                fmax(values[GAUGE_RESIDENT] - fmax(shared, next_shared), 1);
    }
}

static void add_huge_pages(Process *process)
{
    double peak = 0;

    for (guint i = 0; i < process->readings->len; i++) {
        double *values = values_of(process, i);
        if (values[GAUGE_HUGE] > 0) {
            values[GAUGE_RESIDENT] += values[GAUGE_HUGE];
            values[GAUGE_PROPORTIONAL] += values[GAUGE_HUGE];
            peak = fmax(peak, values[GAUGE_RESIDENT]);
        }
        if (peak > 0)
            values[GAUGE_PEAK] = fmax(values[GAUGE_PEAK], peak);
    }
    if (peak > 0)
        process->peak_resident_bytes = fmax(process->peak_resident_bytes, peak);
}

void resident_sizes_complete(Profile *profile)
{
    for (guint i = 0; i < profile->processes->len; i++) {
        date_sharing_back(profile_process(profile, i));
        add_huge_pages(profile_process(profile, i));
    }
}
