#include "model/metric.h"

#include <glib/gi18n.h>

#define NANOSECONDS_PER_SECOND 1e9

const Metric cpu_time_metric = {"PROF", UNIT_SECONDS, NANOSECONDS_PER_SECOND, MEANING_CPU};
const Metric traced_calls_metric = {"FLOW", UNIT_SECONDS, NANOSECONDS_PER_SECOND, MEANING_CALLS,
                                    .origin = ORIGIN_EXACT};

Metric metric_of_event(const char *name, gboolean is_time)
{
    if (!is_time)
        return (Metric){name, UNIT_COUNT, 1, MEANING_COUNTER};
    if (strcmp(name, cpu_time_metric.name) == 0)
        return cpu_time_metric;
    return (Metric){name, UNIT_SECONDS, NANOSECONDS_PER_SECOND, MEANING_COUNTER};
}

const char *metric_title(const Metric *metric)
{
    switch (metric->meaning) {
    case MEANING_CPU:
        return _("CPU time");
    case MEANING_BLOCKED:
        return _("blocked time");
    case MEANING_WALL:
        return _("wall time");
    case MEANING_CALLS:
        return _("elapsed time");
    default:
        return metric->name;
    }
}
