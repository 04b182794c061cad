#include "query/job_account.h"

#include "model/order.h"
#include "query/script_name.h"

#include <math.h>

enum {
    MOST_SLICES = 1000,
    FEWEST_SLICES = 50,
    MOST_SLICES_OF_ALL_PROCESSES = 1000000,
    MOST_CPUS = 1000000,
};

/* Over less, the kernel's own ticks would show as CPUs coming and going. */
#define SHORTEST_SLICE 0.04
#define STRAY_SHARE 0.005

typedef struct {
    double cpu_seconds;
    double bytes;
} Slice;

/* The run, cut into equal slices of time. */
typedef struct {
    double from;
    double width;
    guint count;
    Slice *items;
} Slices;

static double growth_between(const Process *process, Gauge gauge, double from, double to)
{
    return process_count_at(process, gauge, to - process->start) -
           process_count_at(process, gauge, from - process->start);
}

static double overlap(const Process *process, double from, double to)
{
    return fmax(fmin(to, process_end(process)) - fmax(from, process->start + process->watched_from),
                0);
}

/* Outside its readings, the nearest one stands in. */
static double resident_at(const Job *job, const Process *process, double time)
{
    Gauge gauge = job->counts_shared_pages_once ? GAUGE_PROPORTIONAL : GAUGE_RESIDENT;
    double first = process_reading(process, 0)->time;
    double last = process_reading(process, process->readings->len - 1)->time;
    return fmax(process_value_at(process, gauge, CLAMP(time - process->start, first, last)), 0);
}

static double cpu_seconds_until(const Process *process, double time)
{
    double age = time - process->start;
    return process_count_at(process, GAUGE_USER_TIME, age) +
           process_count_at(process, GAUGE_SYSTEM_TIME, age);
}

static void add_to_slices(Job *job, Slices *slices, const Process *process)
{
    double before = cpu_seconds_until(process, fmax(slices->from, process->start));

    for (guint i = 0; i < slices->count; i++) {
        double from = slices->from + i * slices->width;
        double to = from + slices->width;
        double alive = overlap(process, from, to);
        if (alive == 0)
            continue;

        Slice *slice = &slices->items[i];
        double after = cpu_seconds_until(process, to);
        double bytes = resident_at(job, process, (from + to) / 2);
        slice->cpu_seconds += after - before;
        slice->bytes += bytes * alive / slices->width;
        job->byte_seconds += bytes * alive;
        before = after;
    }
}

static void add_busy_seconds(Job *job, guint cpus, double seconds)
{
    if (cpus >= job->busy_seconds->len)
        g_array_set_size(job->busy_seconds, cpus + 1);
    g_array_index(job->busy_seconds, double, cpus) += seconds;
}

/* An average of 2.25 CPUs is taken as three quarters of the slice with 2, and a quarter with 3. */
static void sum_slices(Job *job, const Slices *slices)
{
    for (guint i = 0; i < slices->count; i++) {
        const Slice *slice = &slices->items[i];
        double cpus = CLAMP(slice->cpu_seconds / slices->width, 0, MOST_CPUS);
        double part = cpus - floor(cpus);

        /* The kernel's counts are a tick behind, which would show as one CPU too many. */
        if (cpus > 1 && part < 0.1)
            part = 0;
        add_busy_seconds(job, (guint)cpus, (1 - part) * slices->width);
        if (part > 0)
            add_busy_seconds(job, (guint)cpus + 1, part * slices->width);

        job->peak_bytes = fmax(job->peak_bytes, slice->bytes);
    }
}

/* A late reading puts some CPU time into the wrong slice, which could show as a CPU that the
 * machine does not have. */
static void drop_stray_levels(Job *job, double span)
{
    GArray *seconds = job->busy_seconds;

    while (seconds->len > 2 &&
           g_array_index(seconds, double, seconds->len - 1) < STRAY_SHARE * span) {
        g_array_index(seconds, double, seconds->len - 2) +=
            g_array_index(seconds, double, seconds->len - 1);
        g_array_set_size(seconds, seconds->len - 1);
    }
}

/* The slices average a sharp peak away, so the sum is also taken at the highest reading of all. */
static double sum_at_highest_reading(const Job *job, const Query *query)
{
    double highest = 0;
    double moment = query->from;

    for (guint i = 0; i < query->processes->len; i++) {
        const Process *process = query_process(query, i);
        for (guint j = 0; j < process->readings->len; j++) {
            const Reading *reading = process_reading(process, j);
            double time = process->start + reading->time;
            if (time >= query->from && time <= query->to &&
                reading->values[GAUGE_RESIDENT] > highest) {
                highest = reading->values[GAUGE_RESIDENT];
                moment = time;
            }
        }
    }

    double sum = 0;
    for (guint i = 0; i < query->processes->len; i++) {
        const Process *process = query_process(query, i);
        if (process->readings->len > 0 && moment >= process->start &&
            moment <= process_end(process))
            sum += resident_at(job, process, moment);
    }
    return sum;
}

static gboolean are_own_shares_known(const Query *query)
{
    for (guint i = 0; i < query->processes->len; i++) {
        const GArray *readings = query_process(query, i)->readings;
        if (readings->len > 0 &&
            !(g_array_index(readings, Reading, readings->len - 1).values[GAUGE_PROPORTIONAL] > 0))
            return FALSE;
    }
    return TRUE;
}

static void account_over_time(Job *job, const Query *query)
{
    job->counts_shared_pages_once = query->processes->len > 1 && are_own_shares_known(query);

    double span = query->to - query->from;
    guint most =
        CLAMP(MOST_SLICES_OF_ALL_PROCESSES / query->processes->len, FEWEST_SLICES, MOST_SLICES);
    guint count = (guint)CLAMP(span / SHORTEST_SLICE, 1, most);
    g_autofree Slice *items = g_new0(Slice, count);
    Slices slices = {query->from, span / count, count, items};
    if (span <= 0)
        return;

    for (guint i = 0; i < query->processes->len; i++) {
        if (query_process(query, i)->readings->len > 0)
            add_to_slices(job, &slices, query_process(query, i));
    }
    sum_slices(job, &slices);
    drop_stray_levels(job, span);
    job->peak_bytes = fmax(job->peak_bytes, sum_at_highest_reading(job, query));
}

double job_count_of(const Query *query, const Process *process, Gauge gauge)
{
    return growth_between(process, gauge, query->from,
                          filter_limits_time(query->filter) ? query->to : INFINITY);
}

double job_collector_seconds_of(const Query *query, const Process *process)
{
    double counted = job_count_of(query, process, GAUGE_USER_TIME) +
                     job_count_of(query, process, GAUGE_SYSTEM_TIME);
    double part = filter_limits_time(query->filter) && process->duration > 0
                      ? overlap(process, query->from, query->to) / process->duration
                      : 1;
    return fmin(part * process->collector_seconds, counted);
}

static void add_to_command(Job *job, CommandAccount *command, const Process *process,
                           const Query *query)
{
    gboolean is_whole_life = !filter_limits_time(query->filter);
    double to = is_whole_life ? INFINITY : query->to;
    double peak = is_whole_life ? process->peak_resident_bytes
                                : process_highest_between(process, GAUGE_RESIDENT, query->from, to);

    command->process_count++;
    command->sample_count += process_count_samples(process, NULL);
    command->elapsed += overlap(process, query->from, to);
    command->peak_bytes = fmax(command->peak_bytes, peak);
    job->peak_bytes = fmax(job->peak_bytes, peak);
    job->summed_peak_bytes += peak;
    job->collector_seconds += job_collector_seconds_of(query, process);

    for (Gauge gauge = 0; gauge < GAUGE_COUNT; gauge++) {
        double growth = job_count_of(query, process, gauge);
        command->counts[gauge] += growth;
        job->counts[gauge] += growth;
        if (process->readings->len > 0 && !isnan(process_reading(process, 0)->values[gauge]))
            job->is_recorded[gauge] = TRUE;
    }
}

static int compare_commands(gconstpointer first, gconstpointer second)
{
    const CommandAccount *a = first;
    const CommandAccount *b = second;
    int order = ORDER_DESCENDING(job_cpu_seconds(a->counts), job_cpu_seconds(b->counts));
    return order != 0 ? order : ORDER_DESCENDING(a->sample_count, b->sample_count);
}

static void account_by_command(Job *job, const Query *query)
{
    g_autoptr(GHashTable) indexes = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < query->processes->len; i++) {
        const Process *process = query_process(query, i);
        const char *name = process_name(process);
        if (!g_hash_table_contains(indexes, name)) {
            g_hash_table_insert(indexes, (gpointer)name, GUINT_TO_POINTER(job->commands->len));
            g_array_append_vals(job->commands, &(CommandAccount){name}, 1);
        }

        guint index = GPOINTER_TO_UINT(g_hash_table_lookup(indexes, name));
        add_to_command(job, &g_array_index(job->commands, CommandAccount, index), process, query);
    }
    g_array_sort(job->commands, compare_commands);
}

static Job *job_new_by_command(const Query *query)
{
    Job *job = g_new0(Job, 1);
    job->commands = g_array_new(FALSE, FALSE, sizeof(CommandAccount));
    job->busy_seconds = g_array_new(FALSE, TRUE, sizeof(double));

    account_by_command(job, query);
    return job;
}

static Job *job_new(const Query *query)
{
    Job *job = job_new_by_command(query);
    account_over_time(job, query);
    return job;
}

static void job_free(Job *job)
{
    g_array_unref(job->commands);
    g_array_unref(job->busy_seconds);
    g_free(job);
}

QUERY_DEFINE_CACHED(const Job *, query_job, job_new, job_free)

/* Every page has it in its title, and most need nothing else of the account. */
static char *find_main_program(const Query *query)
{
    Job *job = job_new_by_command(query);
    char *name = g_strdup(g_array_index(job->commands, CommandAccount, 0).name);
    job_free(job);
    return name;
}

QUERY_DEFINE_CACHED(const char *, query_main_program, find_main_program, g_free)

/* Of several scripts, the one whose process has the most CPU time. */
static char *find_run_name(const Query *query)
{
    const char *program = query_main_program(query);
    char *name = g_strdup(program);
    double most = -1;

    for (guint i = 0; i < query->processes->len; i++) {
        const Process *process = query_process(query, i);
        if (process_cpu_seconds(process) <= most || strcmp(process_name(process), program) != 0)
            continue;

        char *script = script_name_of(process);
        if (script != NULL) {
            g_free(name);
            name = script;
            most = process_cpu_seconds(process);
        }
    }
    return name;
}

QUERY_DEFINE_CACHED(const char *, query_run_name, find_run_name, g_free)
