#include "features/job/verdict.h"

#include "query/job_account.h"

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
    return job->counts[GAUGE_READ_CALLS] + job->counts[GAUGE_WRITE_CALLS];
}

static double io_bytes(const Job *job)
{
    return job->counts[GAUGE_BYTES_READ] + job->counts[GAUGE_BYTES_WRITTEN];
}

/* The kernel does not say what its system time was for. It goes to faults and to I/O in proportion
 * to what they probably cost, as far as they can explain it. */
static void divide_cpu_time(const Job *job, double seconds[BOUND_COUNT])
{
    double faults = job->counts[GAUGE_MINOR_FAULTS] * CPU_SECONDS_PER_FAULT;
    double io = io_calls(job) * CPU_SECONDS_PER_IO_CALL + io_bytes(job) * CPU_SECONDS_PER_IO_BYTE;
    double switches = job->counts[GAUGE_VOLUNTARY_SWITCHES] * CPU_SECONDS_PER_SWITCH;
    double probable = faults + io + switches;
    double scale =
        probable > 0 ? fmin(job->counts[GAUGE_SYSTEM_TIME] / probable, UNDERESTIMATE_FACTOR) : 0;

    seconds[BOUND_BY_MEMORY] = faults * scale;
    seconds[BOUND_BY_IO] = io * scale;
    seconds[BOUND_BY_CPU] = job_cpu_seconds(job->counts) - (faults + io) * scale;
}

/* In calls to read and write anything but pipes and terminals. */
static double seconds_in_file_calls(const Query *query)
{
    double seconds = 0;

    for (guint i = 0; i < query->processes->len; i++) {
        GHashTable *uses = query_process(query, i)->files;
        g_autoptr(GList) all = uses != NULL ? g_hash_table_get_values(uses) : NULL;

        for (const GList *use = all; use != NULL; use = use->next)
            seconds += file_use_is_stream(use->data) ? 0 : file_use_seconds(use->data);
    }
    return seconds;
}

/* The most that the job can have waited for storage. */
static double storage_wait(const Query *query, double io_cpu_seconds)
{
    const Job *job = query_job(query);

    if (query_has_files(query) && !filter_limits_time(query->filter))
        return fmax(seconds_in_file_calls(query) - io_cpu_seconds, job->counts[GAUGE_DISK_WAIT]);

    /* Without a curve, all traffic is spread over the whole run, and says nothing of when. */
    double explained = query_has_curves(query) ? job->idle_seconds_with_storage : 0;
    return fmax(job->counts[GAUGE_DISK_WAIT], explained);
}

Verdict verdict_of(const Query *query)
{
    const Job *job = query_job(query);
    double elapsed = query->to - query->from;
    double cpu = job_cpu_seconds(job->counts);
    double cpu_parts[BOUND_COUNT] = {0};
    Verdict verdict = {BOUND_BY_CPU};
    if (elapsed <= 0)
        return verdict;

    divide_cpu_time(job, cpu_parts);
    double idle = fmin(job->idle_seconds, elapsed);
    double paging = job->swapped_bytes > 0
                        ? fmin(idle, job->counts[GAUGE_MAJOR_FAULTS] * WAIT_PER_MAJOR_FAULT)
                        : 0;
    double storage = fmin(idle - paging, storage_wait(query, cpu_parts[BOUND_BY_IO]));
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

static const char *advise(const Verdict *verdict, const Query *query)
{
    switch (verdict->bound) {
    case BOUND_BY_CPU:
        return query->metric != NULL ? _("Open the routines view next.")
                                     : _("Record it with vmon, and open the routines view next.");
    case BOUND_BY_MEMORY:
        return _("Open the memory view next.");
    case BOUND_BY_IO:
        return query_has_files(query)
                   ? _("Open the files view next.")
                   : _("Record it with vmon --io, and open the files view next.");
    default:
        return query_has_files(query)
                   ? _("Open the files view next, which shows waits in pipes and sockets.")
                   : _("Open the memory view next, and plot CPU time to see when it stalls.");
    }
}

char *verdict_describe(const Verdict *verdict, const Query *query)
{
    g_autofree char *bound = describe_bound(verdict);
    return g_strjoin(" ", bound, advise(verdict, query), NULL);
}
