#include "model/metric.h"

#include <glib/gi18n.h>

#define NANOSECONDS_PER_SECOND 1e9

const Metric cpu_time_metric = {"PROF", UNIT_SECONDS, NANOSECONDS_PER_SECOND, MEANING_CPU};
const Metric traced_calls_metric = {"FLOW", UNIT_SECONDS, NANOSECONDS_PER_SECOND, MEANING_CALLS,
                                    .origin = ORIGIN_EXACT};

const Metric heap_peak_metric = {"heap-peak",  UNIT_BYTES,           1,
                                 MEANING_LIVE, AGGREGATE_PEAK_LEVEL, ORIGIN_ESTIMATED};
const Metric heap_leaked_metric = {"heap-leaked",         UNIT_BYTES,      1, MEANING_LIVE,
                                   AGGREGATE_FINAL_LEVEL, ORIGIN_ESTIMATED};
const Metric heap_allocated_metric = {"heap-allocated",  UNIT_BYTES,    1,
                                      MEANING_ALLOCATED, AGGREGATE_SUM, ORIGIN_ESTIMATED};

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
    case MEANING_ALLOCATED:
        return metric_is_of_heap(metric) ? _("allocated memory") : metric->name;
    case MEANING_LIVE:
        if (!metric_is_of_heap(metric))
            return metric->name;
        return metric->aggregate == AGGREGATE_PEAK_LEVEL ? _("memory at the peak")
                                                         : _("memory held at the end");
    default:
        return metric->name;
    }
}
