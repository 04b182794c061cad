#include "features/scaling/routine_times.h"

#include "features/scaling/function_paths.h"

#include <math.h>

#define SAMPLE_SECONDS 0.004

/* Serial code and shared code follow each other, so their times add up. */
typedef enum {
    PHASE_SERIAL,
    PHASE_SHARED,
    PHASE_COUNT,
} Phase;

typedef enum {
    SCOPE_SELF,
    SCOPE_TOTAL,
    SCOPE_COUNT,
} CostScope;

/* Over the threads that have any. */
typedef struct {
    double current;
    double sum;
    double least;
    double most;
    guint count;
} Sums;

typedef struct {
    Sums sums[PHASE_COUNT][SCOPE_COUNT];
    gboolean is_mpi;
} Routine;

typedef struct {
    double seconds[PHASE_COUNT];
    gboolean is_listed;
} PathTime;

struct RoutineTally {
    const Code *code;
    Routine *routines; /* By function. */
    GPtrArray *touched;

    /* The current thread's time by path, and the paths that have any, each after its parent. */
    const FunctionPaths *paths;
    PathTime *path_times;
    guint32 *listed;
    guint listed_count;

    guint lanes[PHASE_COUNT]; /* How many threads could run a phase at once. */
};

RoutineTally *routine_tally_new(const Query *query)
{
    const FunctionPaths *paths = query_function_paths(query);
    RoutineTally tally = {
        .code = query->code,
        .routines = g_new0(Routine, query->code->functions->len + 1),
        .touched = g_ptr_array_new(),
        .paths = paths,
        .path_times = g_new0(PathTime, paths->paths->len + 1),
        .listed = g_new(guint32, paths->paths->len + 1),
    };
    return g_memdup2(&tally, sizeof tally);
}

static void add(RoutineTally *tally, Sums *sums, double seconds)
{
    if (sums->current == 0)
        g_ptr_array_add(tally->touched, sums);
    sums->current += seconds;
}

static void add_to_path(RoutineTally *tally, const StackTime *time, Phase phase)
{
    guint32 path = tally->paths->by_stack[time->stack];
    tally->path_times[path].seconds[phase] += time->seconds;

    guint first = tally->listed_count;
    for (; path != NO_ID && !tally->path_times[path].is_listed;
         path = function_path(tally->paths, path)->parent) {
        tally->path_times[path].is_listed = TRUE;
        tally->listed[tally->listed_count++] = path;
    }

    /* The new ones were met from the inside out. */
    for (guint end = tally->listed_count; first + 1 < end; first++, end--) {
        guint32 inner = tally->listed[first];
        tally->listed[first] = tally->listed[end - 1];
        tally->listed[end - 1] = inner;
    }
}

static void add_paths_to_totals(RoutineTally *tally)
{
    while (tally->listed_count > 0) {
        guint32 index = tally->listed[--tally->listed_count];
        const FunctionPath *path = function_path(tally->paths, index);
        PathTime time = tally->path_times[index];
        tally->path_times[index] = (PathTime){0};

        for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
            if (time.seconds[phase] == 0)
                continue;
            add(tally, &tally->routines[path->function].sums[phase][SCOPE_TOTAL],
                time.seconds[phase]);
            if (path->parent != NO_ID)
                tally->path_times[path->parent].seconds[phase] += time.seconds[phase];
        }
    }
}

static void end_thread(RoutineTally *tally)
{
    add_paths_to_totals(tally);
    for (guint i = 0; i < tally->touched->len; i++) {
        Sums *sums = tally->touched->pdata[i];
        sums->sum += sums->current;
        sums->least = sums->count++ > 0 ? fmin(sums->least, sums->current) : sums->current;
        sums->most = fmax(sums->most, sums->current);
        sums->current = 0;
    }
    g_ptr_array_set_size(tally->touched, 0);
}

static void add_thread(RoutineTally *tally, const Team *team, const ThreadTime *thread)
{
    for (guint i = 0; i < thread->stacks->len; i++) {
        const StackTime *time = stack_time(thread, i);
        if (time->seconds <= 0)
            continue;

        Routine *routine = &tally->routines[time->facts->function];
        routine->is_mpi = time->facts->is_in_mpi;
        Phase phase =
            routine->is_mpi || team_is_serial(team, thread, time) ? PHASE_SERIAL : PHASE_SHARED;
        add(tally, &routine->sums[phase][SCOPE_SELF], time->seconds);
        if (!routine->is_mpi)
            add_to_path(tally, time, phase);
    }
    end_thread(tally);
}

void routine_tally_add(RoutineTally *tally, const Team *team)
{
    tally->lanes[PHASE_SERIAL]++;
    tally->lanes[PHASE_SHARED] += team->size;
    for (guint i = 0; i < team->working->len; i++)
        add_thread(tally, team, team->working->pdata[i]);
}

/* The others wait for the thread that spends longest in a routine. In a call of MPI it is the other
 * way round: the rank that spends least there has waited for none. Among thousands, sampling alone
 * puts the extremes well off the mean, and that much is taken back. */
static double elapsed_of(const Sums *sums, guint lanes, gboolean is_mpi)
{
    if (sums->count == 0)
        return 0;

    double mean = sums->sum / lanes;
    double chance = sqrt(2 * log(lanes) * SAMPLE_SECONDS * mean);
    if (is_mpi)
        return fmin(mean, (sums->count >= lanes ? sums->least : 0) + chance);
    return fmax(mean, sums->most - chance);
}

static GHashTable *times_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static RoutineTime *time_named(GHashTable *times, const char *name)
{
    RoutineTime *time = g_hash_table_lookup(times, name);
    if (time == NULL) {
        time = g_new0(RoutineTime, 1);
        g_hash_table_insert(times, g_strdup(name), time);
    }
    return time;
}

GHashTable *routine_tally_finish(RoutineTally *tally)
{
    GHashTable *times = times_new();

    for (FunctionId id = 0; id < tally->code->functions->len; id++) {
        const Routine *routine = &tally->routines[id];
        double seconds[SCOPE_COUNT] = {0};
        for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
            for (CostScope scope = 0; scope < SCOPE_COUNT; scope++)
                seconds[scope] +=
                    elapsed_of(&routine->sums[phase][scope], tally->lanes[phase], routine->is_mpi);
        }

        /* The system's routines are part of their callers, and its _start is nobody's business. */
        const Function *function = code_function(tally->code, id);
        Category category = code_module(tally->code, function->module)->category;
        gboolean is_listed =
            seconds[SCOPE_SELF] > 0 || (seconds[SCOPE_TOTAL] > 0 && category != CATEGORY_SYSTEM &&
                                        strcmp(function->name, "_start") != 0);
        if (!is_listed)
            continue;

        RoutineTime *time = time_named(times, function->name);
        time->self += seconds[SCOPE_SELF];
        time->total += fmax(seconds[SCOPE_TOTAL], seconds[SCOPE_SELF]);
    }

    g_free(tally->routines);
    g_free(tally->path_times);
    g_free(tally->listed);
    g_ptr_array_unref(tally->touched);
    g_free(tally);
    return times;
}

/* The mean over the processes that have any region. */
GHashTable *region_times_new(const Query *query)
{
    const Code *code = query->profile->code;
    GHashTable *times = times_new();
    guint count = 0;
    for (guint i = 0; i < query->processes->len; i++)
        count += query_process(query, i)->regions->len > 0;

    for (guint i = 0; i < query->processes->len; i++) {
        const GArray *tallies = query_process(query, i)->regions;
        for (guint j = 0; j < tallies->len; j++) {
            const RegionTally *tally = &g_array_index(tallies, RegionTally, j);
            FunctionId body = code_outermost_site(code, tally->place)->function;
            RoutineTime *time = time_named(times, code_function(code, body)->name);
            time->self = time->total += tally->seconds / count;
        }
    }
    return times;
}

static void add_half(gpointer name, gpointer value, gpointer times)
{
    const RoutineTime *time = value;
    RoutineTime *sum = time_named(times, name);
    sum->self += time->self / 2;
    sum->total += time->total / 2;
}

GHashTable *routine_times_new_between(GHashTable *first, GHashTable *second)
{
    GHashTable *times = times_new();
    g_hash_table_foreach(first, add_half, times);
    g_hash_table_foreach(second, add_half, times);
    return times;
}

static void limit_time(gpointer name, gpointer value, gpointer seconds)
{
    RoutineTime *time = value;
    time->self = fmin(time->self, *(const double *)seconds);
    time->total = fmin(time->total, *(const double *)seconds);
}

void routine_times_limit(GHashTable *times, double seconds)
{
    g_hash_table_foreach(times, limit_time, &seconds);
}
