/* The job's account, from the process monitor's readings, over what the filter keeps. */
#pragma once

#include "query/query.h"

/* All processes of one program. */
typedef struct {
    const char *name;
    guint process_count;
    double elapsed; /* Summed over them. */
    double peak_bytes;
    guint64 sample_count;       /* Ranks the commands of a file that has no CPU times. */
    double counts[GAUGE_COUNT]; /* For the gauges that only grow. */
} CommandAccount;

typedef struct {
    GArray *commands; /* The most CPU time first. */
    double counts[GAUGE_COUNT];
    gboolean is_recorded[GAUGE_COUNT]; /* Someone may have cut columns out of the files. */
    double collector_seconds;          /* The part of the CPU time that is not the program's. */
    double peak_bytes;                 /* Of all processes together. */
    double summed_peak_bytes;          /* As if all had had their peaks at once. */
    double byte_seconds;
    gboolean counts_shared_pages_once; /* In those sums; and not once in each process. */

    /* Element k is the seconds during which k CPUs were busy. The last is not 0. */
    GArray *busy_seconds;
} Job;

const Job *query_job(const Query *query);

/* The program that the run is named after: the one with the most CPU time. */
const char *query_main_program(const Query *query);

/* For titles: the same, or the script that it runs if it is Python. */
const char *query_run_name(const Query *query);

/* How much a gauge of one process has grown, in the time that the filter keeps. */
double job_count_of(const Query *query, const Process *process, Gauge gauge);

/* The part of that CPU time which went to the collector's own thread. Only its total is known, so
 * a range of time gets an even share. */
double job_collector_seconds_of(const Query *query, const Process *process);

static inline double job_cpu_seconds(const double counts[GAUGE_COUNT])
{
    return counts[GAUGE_USER_TIME] + counts[GAUGE_SYSTEM_TIME];
}

static inline double job_program_seconds(const Job *job)
{
    return MAX(job_cpu_seconds(job->counts) - job->collector_seconds, 0);
}
