#include "features/scaling/run_summary.h"

#include "features/compare/compare.h"

#include <math.h>

/* The parts are summed over the workers. */
typedef struct {
    RunSummary *run;
    RoutineTally *routines;
    double mpi;
    double least_mpi;
    double longest_path; /* Of any rank, had it never waited for a CPU or for another. */
} Summing;

/* What the leader does while the others have nothing to do. */
static StackTime sum_serial_code(const Team *team)
{
    StackTime serial = {0};
    for (guint i = 0; team->leader != NULL && i < team->leader->stacks->len; i++) {
        const StackTime *time = stack_time(team->leader, i);
        if (team_is_serial(team, team->leader, time) && !time->facts->is_in_mpi) {
            serial.seconds += time->seconds;
            serial.ready += time->ready;
        }
    }
    return serial;
}

/* While one thread is in MPI, its whole team is held up. */
static ThreadTime sum_team(const GArray *threads, const Team *team)
{
    ThreadTime sum = {0};
    for (guint i = 0; i < threads->len; i++) {
        const ThreadTime *thread = thread_time(threads, i);
        sum.running += thread->running;
        sum.waits += thread->waits;
        sum.ready += thread->ready;
        sum.synchronising += thread->synchronising;
    }
    for (guint i = 0; i < team->working->len; i++) {
        const ThreadTime *thread = team->working->pdata[i];
        sum.mpi = fmax(sum.mpi, thread->mpi);
        sum.mpi_start_up = fmax(sum.mpi_start_up, thread->mpi_start_up);
    }
    return sum;
}

static double path_of(const Team *team, const ThreadTime *sum, double serial)
{
    double shared = (sum->running + sum->waits - serial) / team->size;
    for (guint i = 0; i < team->working->len; i++) {
        const ThreadTime *thread = team->working->pdata[i];
        shared =
            fmax(shared, thread->running + thread->waits - (thread == team->leader ? serial : 0));
    }
    return serial + shared;
}

static double take_from(double *rest, double wanted)
{
    double taken = fmax(fmin(wanted, *rest), 0);
    *rest -= taken;
    return taken;
}

static void add_team(const GArray *threads, gpointer data)
{
    Summing *summing = data;
    double *parts = summing->run->parts;
    g_auto(Team) team = team_find(threads);
    ThreadTime sum = sum_team(threads, &team);
    StackTime serial = sum_serial_code(&team);

    parts[PART_COMPUTATION] += sum.running;
    parts[PART_WAITS] += sum.waits;
    parts[PART_COMMUNICATION] += sum.synchronising;

    /* The time in which a worker has waited for others of its team. */
    double idle = team.size * (team.seconds - sum.mpi - sum.mpi_start_up) - sum.running -
                  sum.waits - sum.ready - sum.synchronising;
    parts[PART_SERIAL] += take_from(&idle, (team.size - 1) * serial.seconds);
    parts[PART_NO_CPU] += sum.ready + take_from(&idle, (team.size - 1) * serial.ready);
    if (team.size > 1)
        parts[PART_IMBALANCE] += fmax(idle, 0);

    summing->mpi += team.size * sum.mpi;
    summing->least_mpi = fmin(summing->least_mpi, sum.mpi);
    summing->longest_path = fmax(summing->longest_path, path_of(&team, &sum, serial.seconds));
    summing->run->workers += team.size;
    summing->run->ranks += thread_time(threads, 0)->process->rank != NO_RANK;
    routine_tally_add(summing->routines, &team);
}

/* As in POP's model, communication is the time in MPI of the rank that has least of it, and what
 * the others have beyond that is their wait for it. */
static void finish_parts(RunSummary *run, const Summing *summing)
{
    double communication = run->ranks > 0 ? summing->least_mpi * run->workers : 0;
    run->parts[PART_COMMUNICATION] += communication;
    run->parts[PART_IMBALANCE] += summing->mpi - communication;
    run->workers = MAX(run->workers, 1);

    run->parts[PART_OTHER] = run->elapsed;
    for (Part part = 0; part < PART_OTHER; part++) {
        run->parts[part] /= run->workers;
        run->parts[PART_OTHER] -= run->parts[part];
    }
}

static void leave_out_waits_for_cpus(RunSummary *run, const Elapsed *elapsed, double longest_path)
{
    /* Each is too short if anything, so the longest is the best. */
    double least = fmax(fmax(longest_path, elapsed->lock_seconds),
                        run->elapsed - elapsed->ready_seconds - elapsed->uncertainty);
    least = fmin(least, run->elapsed);
    run->undisturbed = elapsed_at_most(elapsed, least);
    run->is_rough = run->undisturbed > least;

    /* A wait for a worker that has no CPU could make a routine longer than the whole. */
    routine_times_limit(run->routines, run->undisturbed);
}

RunSummary *run_summary_new(const Query *query, const char *name)
{
    const Elapsed *elapsed = query_elapsed(query);
    RunSummary *run = g_new0(RunSummary, 1);
    run->name = g_strdup(name);
    run->elapsed = run->undisturbed = elapsed->seconds;
    run->was_busy = elapsed_was_busy(elapsed);

    Summing summing = {run, routine_tally_new(query), .least_mpi = INFINITY};
    thread_times_visit(query, add_team, &summing);
    finish_parts(run, &summing);
    run->routines = routine_tally_finish(summing.routines);
    run->regions = region_times_new(query);
    if (run->was_busy)
        leave_out_waits_for_cpus(run, elapsed, summing.longest_path);
    return run;
}

RunSummary *run_summary_new_between(const RunSummary *first, const RunSummary *second)
{
    RunSummary mean = {
        .name = g_strdup_printf("%s + %s", first->name, second->name),
        .ranks = first->ranks,
        .workers = first->workers,
        .elapsed = (first->elapsed + second->elapsed) / 2,
        .was_busy = first->was_busy || second->was_busy,
        .undisturbed = (first->undisturbed + second->undisturbed) / 2,
        .is_rough = first->is_rough || second->is_rough,
        .routines = routine_times_new_between(first->routines, second->routines),
        .regions = routine_times_new_between(first->regions, second->regions),
    };
    for (Part part = 0; part < PART_COUNT; part++)
        mean.parts[part] = (first->parts[part] + second->parts[part]) / 2;
    return g_memdup2(&mean, sizeof mean);
}

void run_summary_free(RunSummary *run)
{
    g_free(run->name);
    g_hash_table_unref(run->routines);
    g_hash_table_unref(run->regions);
    g_free(run);
}
