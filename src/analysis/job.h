/* The job's account, from the process monitor's readings, over what the filter keeps. */
#pragma once

#include "analysis/analysis.h"

/* All processes of one program. */
typedef struct {
    const char *name;
    guint process_count;
    double elapsed; /* Summed over them. */
    double peak_bytes;
    guint64 sample_count;        /* Ranks the commands of a file that has no CPU times. */
    double counts[METRIC_COUNT]; /* For the metrics that only grow. */
} CommandAccount;

typedef struct Job {
    GArray *commands; /* The most CPU time first. */
    double counts[METRIC_COUNT];
    gboolean is_recorded[METRIC_COUNT]; /* Someone may have cut columns out of the files. */
    double peak_bytes;        /* Of all processes together, with shared pages counted in each. */
    double summed_peak_bytes; /* As if all had had their peaks at once. */
    double byte_seconds;
    double swapped_bytes; /* The most that any one process had. */

    /* Element k is the seconds during which k CPUs were busy. The last is not 0. */
    GArray *busy_seconds;

    /* When no thread ran or was waiting for a CPU. */
    double idle_seconds;
    double idle_seconds_with_storage; /* The part that traffic to storage just then can explain. */
} Job;

Job *job_new(const Analysis *analysis);
void job_free(Job *job);

/* How much a metric of one process has grown, in the time that the filter keeps. */
double job_count_of(const Analysis *analysis, const Process *process, Metric metric);

static inline double job_cpu_seconds(const double counts[METRIC_COUNT])
{
    return counts[METRIC_USER_TIME] + counts[METRIC_SYSTEM_TIME];
}
