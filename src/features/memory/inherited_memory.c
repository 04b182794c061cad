#include "features/memory/inherited_memory.h"

#include <math.h>

/* Memory that is there so soon cannot have been the process's own work. */
#define LONGEST_CPU_SECONDS_AT_FORK 0.01

/* A child brings the pages of its code in again. */
#define TOLERATED_GROWTH_SHARE 0.1
#define TOLERATED_GROWTH_BYTES (4.0 * 1024 * 1024)

static double peak_at(const Process *process, guint index)
{
    return process_reading(process, index)->values[GAUGE_PEAK];
}

/* The peak falls only at an exec. 0 if it never does. */
static guint find_first_fall(const Process *process)
{
    for (guint i = 1; i < process->readings->len; i++) {
        if (peak_at(process, i) < peak_at(process, i - 1))
            return i;
    }
    return 0;
}

static void drop_from(Process *process)
{
    guint first_own = process->program_start > 0 ? find_first_fall(process) : 0;
    if (first_own == 0)
        return;

    const double *at_fork = process_reading(process, 0)->values;
    double highest_inherited =
        at_fork[GAUGE_PEAK] * (1 + TOLERATED_GROWTH_SHARE) + TOLERATED_GROWTH_BYTES;
    if (at_fork[GAUGE_USER_TIME] + at_fork[GAUGE_SYSTEM_TIME] > LONGEST_CPU_SECONDS_AT_FORK ||
        peak_at(process, first_own - 1) > highest_inherited)
        return;

    /* The readings stay, for their times and their other totals. */
    for (guint i = 0; i < first_own; i++) {
        Reading *reading = &g_array_index(process->readings, Reading, i);
        for (Gauge size = GAUGE_RESIDENT; size <= GAUGE_VIRTUAL; size++)
            reading->values[size] = process_reading(process, first_own)->values[size];
    }

    if (process->peak_resident_bytes > highest_inherited)
        return;
    process->peak_resident_bytes = 0;
    for (guint i = first_own; i < process->readings->len; i++)
        process->peak_resident_bytes = fmax(process->peak_resident_bytes, peak_at(process, i));
}

void inherited_memory_drop(Profile *profile)
{
    for (guint i = 0; i < profile->processes->len; i++)
        drop_from(profile_process(profile, i));
}
