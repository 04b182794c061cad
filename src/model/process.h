/* A process: who it was, its threads' samples, and its readings over time. */
#pragma once

#include "model/calls.h"
#include "model/file_use.h"
#include "model/gauge.h"
#include "model/regions.h"
#include "model/series.h"

#define NO_RANK (-1)
#define UNKNOWN_EXIT_STATUS (-1)
#define HIGHEST_SIGNAL 64

typedef struct {
    guint32 tid;
    const char *name;
    GPtrArray *series;
    gboolean is_idle; /* It hardly works, as a progress thread. Set by idle_waits_mark(). */
} Thread;

typedef struct {
    const char *host;
    guint32 pid;
    guint64 start_since_boot; /* In microseconds. It tells apart two owners of one pid. */
} ProcessKey;

typedef struct {
    ProcessKey key;
    guint32 parent_pid;
    int rank;
    guint rank_count;      /* Of its job; 0 if that is not known. */
    const char *only_file; /* Set if nothing is known of it but the file that it wrote. */
    guint64 run_id;
    gint64 start_unix; /* In microseconds. */

    /* Of the last program that ran in it. */
    const char *executable;
    const char *command;
    double program_start;
    guint vector_bits; /* The widest that its processor has; 0 if that is not known. */
    const char *cpus;  /* Those that it could run on then, as "0-3,8"; or empty, or NULL. */

    /* Set by profile_finish(). */
    const char *label;
    double start; /* Seconds since the run started. */

    double watched_from; /* Its age when vmon attached to it, or else 0. */
    double duration;
    gboolean is_complete; /* Its end was recorded. */
    const char *file_without_end;
    int exit_status;
    int fatal_signal; /* 0 unless it is known to have died of one. */
    double user_seconds;
    double system_seconds;
    double collector_seconds;
    double reaped_seconds; /* The CPU time of the descendants that it has waited for. */
    double peak_resident_bytes;

    /* Set by completeness_check(). */
    gboolean lacks_samples;  /* Their file is lost. */
    gboolean lacks_children; /* It is the first of a rank of which some processes left no file. */

    gboolean has_capture;
    gboolean has_flow_file;
    gboolean has_heap_profile;
    double exit_start; /* When it began to exit, if its heap changed after that; or else 0. */
    gboolean is_partly_measured;   /* It has paused, or had a trigger. */
    gboolean has_estimated_stacks; /* From numbers of calls. */
    GPtrArray *threads;
    IdMap *thread_ids;
    GArray *readings;  /* In time order. */
    GHashTable *files; /* FileUses by their interned paths; NULL unless files were watched. */
    GArray *waits;     /* What its series' labels stand for; NULL unless waits were watched. */

    TracingOverhead tracing_overhead;

    /* Tallies, in time order. */
    GArray *blocks;
    GArray *regions;
    GArray *members;
    GArray *triggers;
    GArray *counts;
} Process;

Process *process_new(const ProcessKey *key);
void process_free(Process *process);

/* These make what is not there yet. */
Thread *process_thread(Process *process, guint32 tid);
Series *thread_series(Thread *thread, const Metric *metric, guint64 period);
Series *thread_summed_series(Thread *thread, const Metric *metric, guint64 period);

Series *thread_add_series(Thread *thread, const Metric *metric, guint64 period);

/* Several files speak of one process, in any order, so totals only ever grow. */
void process_note_time(Process *process, double time);
void process_note_usage(Process *process, double user, double system, double peak_bytes);

/* Goes through a process's series of one metric, or with NULL of all:
 *     for (SeriesWalk walk = {process, metric}; series_walk_next(&walk);) */
typedef struct {
    const Process *process;
    const Metric *metric;

    const Thread *thread;
    Series *series;

    guint thread_index;
    guint series_index;
} SeriesWalk;

gboolean series_walk_next(SeriesWalk *walk);

gboolean process_has_calls(const Process *process);

/* It has samples, and none of this metric: it is of a run on other metrics. */
gboolean process_has_other_metrics_only(const Process *process, const Metric *metric);

/* Of one metric, or with NULL of all that are sampled. */
guint64 process_count_samples(const Process *process, const Metric *metric);

/* The file name of its program. */
const char *process_name(const Process *process);

static inline double process_cpu_seconds(const Process *process)
{
    return process->user_seconds + process->system_seconds;
}

/* A key for the owner of `pid` on this process's host. Hosts are interned, so the low bits of the
 * pointer tell them apart. */
static inline guint64 process_pid_on_host(const Process *process, guint32 pid)
{
    return id_pair(GPOINTER_TO_UINT(process->key.host), pid);
}

static inline double process_end(const Process *process)
{
    return process->start + process->duration;
}

static inline const Reading *process_reading(const Process *process, guint index)
{
    return &g_array_index(process->readings, Reading, index);
}

/* The number of readings taken up to and at `time`, which counts from the process's start. */
guint process_readings_until(const Process *process, double time);

/* Interpolated between readings, and NAN outside them. */
double process_value_at(const Process *process, Gauge gauge, double time);

/* The same, for a caller who knows how many readings were taken until then. */
double process_value_after(const Process *process, guint count, Gauge gauge, double time);

/* For a gauge that only grows: how much it had grown by then, since watching began. */
double process_count_at(const Process *process, Gauge gauge, double time);

/* These times count from the run's start. 0 if there is no reading between them. */
double process_highest_between(const Process *process, Gauge gauge, double from, double to);
