#include "features/heap/wrappers.h"

#include "features/heap/heap.h"

#include <math.h>

#define TELLING_SIZE_RATIO 1.25

/* A routine, and one of the user's lines that calls it. */
typedef struct {
    FunctionId function;
    Site caller;
    Holding allocated;
} CallerLine;

/* How a routine allocates. */
typedef struct {
    const Site *line;
    gboolean has_several_lines;

    /* Of its callers' mean sizes; 0 before the first. Each gets the benefit of its error. */
    double smallest_at_most;
    double largest_at_least;
} Habit;

static guint hash_call(gconstpointer data)
{
    const CallerLine *call = data;
    return site_hash(&call->caller) * 31 + call->function;
}

static gboolean are_one_call(gconstpointer first, gconstpointer second)
{
    const CallerLine *a = first;
    const CallerLine *b = second;
    return a->function == b->function && site_equals(&a->caller, &b->caller);
}

static void add_allocations(Holding *by_stack, const Rewriting *rewriting, const Series *series)
{
    for (guint i = 0; i < series_length(series); i++) {
        Sample sample = series_sample(series, i);
        StackId stack = rewriting->by_recorded[sample.stack];
        if (stack != NO_ID)
            holding_add(&by_stack[stack], sample);
    }
}

static Holding *sum_by_stack(const Rewriting *rewriting)
{
    const Profile *profile = rewriting->profile;
    Holding *by_stack = g_new0(Holding, rewriting->from->stacks->len);

    for (guint i = 0; i < profile->processes->len; i++) {
        for (SeriesWalk walk = {profile_process(profile, i)}; series_walk_next(&walk);) {
            const Metric *metric = walk.series->metric;
            if (metric_is_of_heap(metric) && metric_means(metric, MEANING_ALLOCATED))
                add_allocations(by_stack, rewriting, walk.series);
        }
    }
    return by_stack;
}

static void note_line(Habit *habit, const Site *line)
{
    if (habit->line == NULL)
        habit->line = line;
    habit->has_several_lines |= !site_equals(habit->line, line);
}

static void add_call(GHashTable *calls, const CallerLine *call)
{
    CallerLine *known = g_hash_table_lookup(calls, call);
    if (known != NULL)
        holding_add_holding(&known->allocated, &call->allocated);
    else
        g_hash_table_add(calls, g_memdup2(call, sizeof *call));
}

/* A few samples tell little, and chance must not make a wrapper in one run that the next lacks. */
static void note_size(Habit *habit, const Holding *allocated)
{
    double size = allocated->bytes / allocated->blocks;
    double doubt = 1 + sqrt(allocated->variance) / allocated->bytes;

    if (habit->smallest_at_most == 0 || size * doubt < habit->smallest_at_most)
        habit->smallest_at_most = size * doubt;
    habit->largest_at_least = fmax(habit->largest_at_least, size / doubt);
}

static Habit *find_habits(const Rewriting *rewriting, const CallPlace *owners)
{
    const Code *code = rewriting->from;
    Habit *habits = g_new0(Habit, code->functions->len);
    g_autofree Holding *allocated = sum_by_stack(rewriting);
    g_autoptr(GHashTable) calls = g_hash_table_new_full(hash_call, are_one_call, g_free, NULL);

    for (StackId id = 0; id < code->stacks->len; id++) {
        if (allocated[id].bytes <= 0)
            continue;

        const Site *line = place_site(code, owners[id]);
        const Site *caller = place_find_caller(code, owners[id]);
        note_line(&habits[line->function], line);
        if (caller != NULL)
            add_call(calls, &(CallerLine){line->function, *caller, allocated[id]});
    }

    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, calls);
    for (CallerLine *call; g_hash_table_iter_next(&iterator, (gpointer *)&call, NULL);) {
        if (call->allocated.blocks > 0)
            note_size(&habits[call->function], &call->allocated);
    }
    return habits;
}

gboolean *wrappers_find(const Rewriting *rewriting, const CallPlace *owners)
{
    g_autofree Habit *habits = find_habits(rewriting, owners);
    gboolean *is_wrapper = g_new(gboolean, rewriting->from->functions->len);

    for (FunctionId id = 0; id < rewriting->from->functions->len; id++) {
        const Habit *habit = &habits[id];
        is_wrapper[id] = !habit->has_several_lines &&
                         habit->largest_at_least > TELLING_SIZE_RATIO * habit->smallest_at_most;
    }
    return is_wrapper;
}
