#include "model/usage.h"

#include <math.h>

/* A short process may truly have no user or no system time. */
static gboolean is_time_recorded(const Process *process, Gauge gauge)
{
    /* Someone may have cut columns out of a procmon file. */
    if (process->readings->len > 0 && !process->has_capture)
        return !isnan(process_reading(process, 0)->values[gauge]);

    /* Every other file gives the two times together, and any peak along with them. */
    return process_cpu_seconds(process) > 0 || process->peak_resident_bytes > 0;
}

static double if_recorded(double total, gboolean is_zero_recorded)
{
    return total > 0 || is_zero_recorded ? total : NAN;
}

Usage usage_of(const Process *process)
{
    gboolean has_clock = process->has_capture || process->readings->len > 0;

    return (Usage){
        .elapsed_seconds = if_recorded(process->duration, has_clock),
        .user_seconds =
            if_recorded(process->user_seconds, is_time_recorded(process, GAUGE_USER_TIME)),
        .system_seconds =
            if_recorded(process->system_seconds, is_time_recorded(process, GAUGE_SYSTEM_TIME)),
        .peak_resident_bytes = if_recorded(process->peak_resident_bytes, FALSE),
    };
}
