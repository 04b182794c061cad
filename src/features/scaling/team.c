#include "features/scaling/team.h"

#include "model/order.h"

#include <math.h>

/* A thread that is at work, or ready for it, for less of its life only assists. */
#define SMALLEST_WORKING_SHARE 0.02

/* Of a worker's share, that the leader must do to be one too. */
#define SMALLEST_LEADERS_SHARE 0.25

/* CPU times are not so exact that a little more than the elapsed time means another worker. */
#define CPU_TIME_SLACK 0.2

typedef struct {
    double from;
    double to;
} Span;

typedef struct {
    double time;
    int step;
} Edge;

/* Between its first sample and its last, so that a thread never overlaps its successor. */
static Span life_of(const ThreadTime *time)
{
    Span life = {INFINITY, -INFINITY};

    for (guint i = 0; i < time->thread->series->len; i++) {
        const Series *series = time->thread->series->pdata[i];
        if (series_length(series) == 0 || series->metric->unit != UNIT_SECONDS)
            continue;
        life.from = fmin(life.from, time->process->start + series_time(series, 0));
        life.to =
            fmax(life.to, time->process->start + series_time(series, series_length(series) - 1));
    }
    return life;
}

static double work_of(const ThreadTime *thread)
{
    return thread->running + thread->waits + thread->synchronising;
}

static gboolean is_main_thread(const ThreadTime *time)
{
    return time->thread->tid == time->process->key.pid;
}

static gboolean works(const ThreadTime *time)
{
    if (time->thread == NULL)
        return FALSE;

    Span life = life_of(time);
    return (is_main_thread(time) && time->mpi + time->mpi_start_up > 0) ||
           (work_of(time) > 0 &&
            work_of(time) + time->ready >= SMALLEST_WORKING_SHARE * (life.to - life.from));
}

static double length_of_life(const ThreadTime *time)
{
    Span life = life_of(time);
    return is_main_thread(time) ? time->process->duration : life.to - life.from;
}

/* A routine with its caller, since serial and parallel code often end in the same routine. */
static guint64 key_of(const StackTime *time)
{
    return id_pair(time->facts->function, time->facts->caller);
}

gboolean team_is_serial(const Team *team, const ThreadTime *thread, const StackTime *time)
{
    return thread == team->leader && !time->facts->is_in_region &&
           id_map_get(team->shared_work, key_of(time)) == NO_ID;
}

static int compare_edges(gconstpointer first, gconstpointer second)
{
    const Edge *a = first;
    const Edge *b = second;
    return a->time != b->time ? ORDER_ASCENDING(a->time, b->time)
                              : ORDER_DESCENDING(a->step, b->step);
}

static guint count_most_alive(const Team *team, gboolean with_leader)
{
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(Edge));
    for (guint i = 0; i < team->working->len; i++) {
        Span life = life_of(team->working->pdata[i]);
        if (with_leader || team->working->pdata[i] != team->leader)
            g_array_append_vals(edges, (Edge[]){{life.from, 1}, {life.to, -1}}, 2);
    }
    g_array_sort(edges, compare_edges);

    int alive = 0;
    int most = 0;
    for (guint i = 0; i < edges->len; i++) {
        alive += g_array_index(edges, Edge, i).step;
        most = MAX(most, alive);
    }
    return (guint)most;
}

/* A leader may only hand the work out, and wait. */
static guint count_workers(const Team *team)
{
    double of_others = 0;
    double shared = 0;
    for (guint i = 0; i < team->working->len; i++)
        of_others += team->working->pdata[i] != team->leader ? work_of(team->working->pdata[i]) : 0;
    for (guint i = 0; i < team->leader->stacks->len; i++) {
        const StackTime *time = stack_time(team->leader, i);
        shared += team_is_serial(team, team->leader, time) ? 0 : time->seconds;
    }

    guint others = count_most_alive(team, FALSE);
    return shared * others >= SMALLEST_LEADERS_SHARE * of_others ? count_most_alive(team, TRUE)
                                                                 : others;
}

static guint largest_openmp_team(const Process *process)
{
    guint size = 0;
    for (guint i = 0; i < process->members->len; i++)
        size = MAX(size, g_array_index(process->members, MemberTally, i).number + 1);
    return size;
}

static void note_shared_work(const Team *team)
{
    for (guint i = 0; i < team->working->len; i++) {
        const ThreadTime *thread = team->working->pdata[i];
        for (guint j = 0; thread != team->leader && j < thread->stacks->len; j++)
            id_map_set(team->shared_work, key_of(stack_time(thread, j)), 0);
    }
}

Team team_find(const GArray *threads)
{
    Team team = {g_ptr_array_new(), .size = 1, .shared_work = id_map_new()};
    Span span = {INFINITY, -INFINITY};
    double running = 0;

    for (guint i = 0; i < threads->len; i++) {
        const ThreadTime *thread = thread_time(threads, i);
        const Process *process = thread->process;
        span = (Span){fmin(span.from, process->start + process->watched_from),
                      fmax(span.to, process_end(process))};
        running += thread->running;
        if (i == 0 || process != thread_time(threads, i - 1)->process)
            team.size = MAX(team.size, largest_openmp_team(process));
        if (!works(thread))
            continue;

        g_ptr_array_add(team.working, (gpointer)thread);
        if (team.leader == NULL || length_of_life(thread) > length_of_life(team.leader))
            team.leader = thread;
    }

    team.seconds = span.to - span.from;
    note_shared_work(&team);
    if (team.leader != NULL)
        team.size = MAX(team.size, count_workers(&team));

    /* Threads that each do work of another kind. */
    if (team.seconds > 0)
        team.size = MAX(team.size,
                        (guint)fmin(ceil(running / team.seconds - CPU_TIME_SLACK), threads->len));
    return team;
}

void team_clear(Team *team)
{
    g_ptr_array_unref(team->working);
    id_map_free(team->shared_work);
}
