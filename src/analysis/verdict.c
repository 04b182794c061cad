#include "analysis/verdict.h"

#include "analysis/files.h"
#include "analysis/job.h"

#include <glib/gi18n.h>
#include <math.h>

/* Rough costs. They only divide up times that were measured, and never add to them. */
#define CPU_SECONDS_PER_FAULT 1e-6
#define CPU_SECONDS_PER_IO_CALL 0.5e-6
#define CPU_SECONDS_PER_IO_BYTE 0.4e-9
#define CPU_SECONDS_PER_SWITCH 3e-6
#define UNDERESTIMATE_FACTOR 5
#define WAIT_PER_MAJOR_FAULT 0.5e-3

static double io_calls(const Job *job)
{
    return job->counts[METRIC_READ_CALLS] + job->counts[METRIC_WRITE_CALLS];
}

static double io_bytes(const Job *job)
{
    return job->counts[METRIC_BYTES_READ] + job->counts[METRIC_BYTES_WRITTEN];
}

/* The kernel does not say what its system time was for. It goes to faults and to I/O in proportion
 * to what they probably cost, as far as they can explain it. */
static void divide_cpu_time(const Job *job, double seconds[BOUND_COUNT])
{
    double faults = job->counts[METRIC_MINOR_FAULTS] * CPU_SECONDS_PER_FAULT;
    double io = io_calls(job) * CPU_SECONDS_PER_IO_CALL + io_bytes(job) * CPU_SECONDS_PER_IO_BYTE;
    double switches = job->counts[METRIC_VOLUNTARY_SWITCHES] * CPU_SECONDS_PER_SWITCH;
    double probable = faults + io + switches;
    double scale =
        probable > 0 ? fmin(job->counts[METRIC_SYSTEM_TIME] / probable, UNDERESTIMATE_FACTOR) : 0;

    seconds[BOUND_BY_MEMORY] = faults * scale;
    seconds[BOUND_BY_IO] = io * scale;
    seconds[BOUND_BY_CPU] = job_cpu_seconds(job->counts) - (faults + io) * scale;
}

/* The most that the job can have waited for storage. */
static double storage_wait(const Analysis *analysis, double io_cpu_seconds)
{
    const Job *job = analysis->job;

    if (analysis->files->were_watched && !filter_limits_time(analysis->filter)) {
        double in_calls = 0;
        for (guint i = 0; i < analysis->files->uses->len; i++) {
            const FileUse *use = files_use(analysis->files, i);
            in_calls += file_use_is_stream(use) ? 0 : file_use_seconds(use);
        }
        return fmax(in_calls - io_cpu_seconds, job->counts[METRIC_DISK_WAIT]);
    }

    /* Without a curve, all traffic is spread over the whole run, and says nothing of when. */
    double explained = analysis_has_curves(analysis) ? job->idle_seconds_with_storage : 0;
    return fmax(job->counts[METRIC_DISK_WAIT], explained);
}

Verdict verdict_of(const Analysis *analysis)
{
    const Job *job = analysis->job;
    double elapsed = analysis->to - analysis->from;
    double cpu = job_cpu_seconds(job->counts);
    double cpu_parts[BOUND_COUNT] = {0};
    Verdict verdict = {BOUND_BY_CPU};
    if (elapsed <= 0)
        return verdict;

    divide_cpu_time(job, cpu_parts);
    double idle = fmin(job->idle_seconds, elapsed);
    double paging = job->swapped_bytes > 0
                        ? fmin(idle, job->counts[METRIC_MAJOR_FAULTS] * WAIT_PER_MAJOR_FAULT)
                        : 0;
    double storage = fmin(idle - paging, storage_wait(analysis, cpu_parts[BOUND_BY_IO]));
    double idle_parts[BOUND_COUNT] = {0, paging, storage, idle - paging - storage};

    for (Bound bound = 0; bound < BOUND_COUNT; bound++) {
        double busy_part = cpu > 0 ? (elapsed - idle) * cpu_parts[bound] / cpu : 0;
        verdict.shares[bound] = (busy_part + idle_parts[bound]) / elapsed;
        if (verdict.shares[bound] > verdict.shares[verdict.bound])
            verdict.bound = bound;
    }
    return verdict;
}

static const struct {
    const char *kind;
    const char *title;
} names[BOUND_COUNT] = {
    [BOUND_BY_CPU] = {"cpu-bound", N_("CPU-bound")},
    [BOUND_BY_MEMORY] = {"memory-bound", N_("Memory-bound")},
    [BOUND_BY_IO] = {"io-bound", N_("I/O-bound")},
    [BOUND_BY_WAITING] = {"wait-bound", N_("Wait-bound")},
};

const char *verdict_kind(const Verdict *verdict)
{
    return names[verdict->bound].kind;
}

const char *verdict_title(const Verdict *verdict)
{
    return _(names[verdict->bound].title);
}

static char *describe_bound(const Verdict *verdict)
{
    double percent = 100 * verdict->shares[verdict->bound];

    switch (verdict->bound) {
    case BOUND_BY_CPU:
        return g_strdup_printf(_("The job is CPU-bound: it computes for about %.0f%% of its time."),
                               percent);
    case BOUND_BY_MEMORY:
        return g_strdup_printf(
            _("The job is memory-bound: about %.0f%% of its time goes to page faults or swapping."),
            percent);
    case BOUND_BY_IO:
        return g_strdup_printf(
            _("The job is I/O-bound: about %.0f%% of its time goes to reading and writing."),
            percent);
    default:
        return g_strdup_printf(_("The job is wait-bound: for about %.0f%% of its time it sleeps, "
                                 "or waits for a lock, a pipe or the network."),
                               percent);
    }
}

static const char *advise(const Verdict *verdict, const Analysis *analysis)
{
    switch (verdict->bound) {
    case BOUND_BY_CPU:
        return analysis->event != NO_ID
                   ? _("Open the routines view next.")
                   : _("Record it with vmon, and open the routines view next.");
    case BOUND_BY_MEMORY:
        return _("Open the memory view next.");
    case BOUND_BY_IO:
        return analysis->files->were_watched
                   ? _("Open the files view next.")
                   : _("Record it with vmon --io, and open the files view next.");
    default:
        return analysis->files->were_watched
                   ? _("Open the files view next, which shows waits in pipes and sockets.")
                   : _("Open the memory view next, and plot CPU time to see when it stalls.");
    }
}

char *verdict_describe(const Verdict *verdict, const Analysis *analysis)
{
    g_autofree char *bound = describe_bound(verdict);
    return g_strjoin(" ", bound, advise(verdict, analysis), NULL);
}
