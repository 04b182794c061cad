#include "features/scaling/routine_times.h"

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
    StackId last_stack; /* That has listed it, plus one; so that recursion counts once. */
    gboolean is_mpi;
} Routine;

struct RoutineTally {
    const Code *code;
    Routine *routines; /* By function. */
    GPtrArray *touched;

    /* Lists of the functions on a stack, each ended by NO_ID; and by stack, where its list is, or
     * 0. */
    GArray *lists;
    guint32 *list_of_stack;

    guint lanes[PHASE_COUNT]; /* How many threads could run a phase at once. */
};

RoutineTally *routine_tally_new(const Code *code)
{
    RoutineTally tally = {code, g_new0(Routine, code->functions->len + 1), g_ptr_array_new(),
                          g_array_new(FALSE, TRUE, sizeof(FunctionId)),
                          g_new0(guint32, code->stacks->len + 1)};
    g_array_set_size(tally.lists, 1);
    return g_memdup2(&tally, sizeof tally);
}

static void add(RoutineTally *tally, Sums *sums, double seconds)
{
    if (sums->current == 0)
        g_ptr_array_add(tally->touched, sums);
    sums->current += seconds;
}

static void list_functions(RoutineTally *tally, StackId stack)
{
    const Code *code = tally->code;
    tally->list_of_stack[stack] = tally->lists->len;

    for (StackId id = stack; id != NO_ID; id = code_stack(code, id)->parent) {
        ScopeId scope = code_frame(code, code_stack(code, id)->frame)->scope;
        for (; scope != NO_ID; scope = code_scope(code, scope)->parent) {
            FunctionId function = code_scope(code, scope)->site.function;
            if (tally->routines[function].last_stack != stack + 1)
                g_array_append_val(tally->lists, function);
            tally->routines[function].last_stack = stack + 1;
        }
    }
    g_array_append_vals(tally->lists, &(FunctionId){NO_ID}, 1);
}

/* Thousands of ranks have the same stacks, so each is walked once. */
static void add_to_callers(RoutineTally *tally, const StackTime *time, Phase phase)
{
    if (tally->list_of_stack[time->stack] == 0)
        list_functions(tally, time->stack);

    const FunctionId *next =
        &g_array_index(tally->lists, FunctionId, tally->list_of_stack[time->stack]);
    for (; *next != NO_ID; next++)
        add(tally, &tally->routines[*next].sums[phase][SCOPE_TOTAL], time->seconds);
}

static void end_thread(RoutineTally *tally)
{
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
            add_to_callers(tally, time, phase);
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
    g_free(tally->list_of_stack);
    g_array_unref(tally->lists);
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
