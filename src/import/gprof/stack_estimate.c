#include "import/gprof/stack_estimate.h"

#include <math.h>

enum {
    /* Past this many frames for a thread, a routine's hits all go to its likeliest caller. */
    MOST_SPLIT_FRAMES = 2000000,
    DEEPEST_STACK = 1000,
};

typedef struct Routine Routine;

typedef struct {
    Routine *caller;
    Routine *callee;
    guint64 calls;
    double credit; /* The hits that it is owed, since only whole ones are handed out. */
    gboolean closes_cycle;
} Arc;

typedef enum {
    UNSEEN,
    ON_PATH,
    FINISHED,
} SearchState;

struct Routine {
    FrameId entry;      /* Stands for the routine as a whole. */
    GPtrArray *callers; /* Arcs. */
    GPtrArray *callees;
    SearchState state;
    guint next_callee;
};

typedef struct {
    Code *code;
    GPtrArray *routines;
    GPtrArray *arcs;
    IdMap *routine_indexes; /* By function. */
    IdMap *arc_indexes;     /* By the entries of caller and callee. */
    guint64 frame_count;
} Graph;

/* Some hits on their way up from a routine. */
typedef struct {
    Routine *routine;
    guint hits;
    guint depth;
} Climb;

static void routine_free(gpointer data)
{
    Routine *routine = data;
    g_ptr_array_unref(routine->callers);
    g_ptr_array_unref(routine->callees);
    g_free(routine);
}

/* Inlined functions make no calls that are counted, so they are part of their routine. */
static Routine *routine_at(Graph *graph, FrameId frame)
{
    Code *code = graph->code;
    FunctionId id = code_outermost_site(code, frame)->function;
    if (id_map_get(graph->routine_indexes, id) != NO_ID)
        return graph->routines->pdata[id_map_get(graph->routine_indexes, id)];

    Frame entry = *code_frame(code, frame);

    g_array_append_val(code->frames, entry);

    Routine *routine = g_new0(Routine, 1);
    *routine = (Routine){code->frames->len - 1, g_ptr_array_new(), g_ptr_array_new()};
    code_name_frame(code, routine->entry,
                    &(Site){id, code_function(code, id)->file, code_function(code, id)->line}, 1);
    id_map_set(graph->routine_indexes, id, graph->routines->len);
    g_ptr_array_add(graph->routines, routine);
    return routine;
}

static void add_arc(Graph *graph, Sample calls)
{
    Stack stack = *code_stack(graph->code, calls.stack);
    Routine *caller = routine_at(graph, code_stack(graph->code, stack.parent)->frame);
    Routine *callee = routine_at(graph, stack.frame);
    guint64 key = id_pair(caller->entry, callee->entry);

    if (id_map_get(graph->arc_indexes, key) == NO_ID) {
        Arc *arc = g_memdup2(&(Arc){caller, callee}, sizeof(Arc));
        id_map_set(graph->arc_indexes, key, graph->arcs->len);
        g_ptr_array_add(graph->arcs, arc);
        g_ptr_array_add(caller->callees, arc);
        g_ptr_array_add(callee->callers, arc);
    }
    ((Arc *)graph->arcs->pdata[id_map_get(graph->arc_indexes, key)])->calls += calls.hits;
}

static void mark_cycles_below(Routine *start)
{
    g_autoptr(GPtrArray) path = g_ptr_array_new();
    start->state = ON_PATH;

    for (g_ptr_array_add(path, start); path->len > 0;) {
        Routine *routine = path->pdata[path->len - 1];
        if (routine->next_callee == routine->callees->len) {
            routine->state = FINISHED;
            g_ptr_array_set_size(path, (int)path->len - 1);
            continue;
        }

        Arc *arc = routine->callees->pdata[routine->next_callee++];
        arc->closes_cycle = arc->callee->state == ON_PATH;
        if (arc->callee->state == UNSEEN) {
            arc->callee->state = ON_PATH;
            g_ptr_array_add(path, arc->callee);
        }
    }
}

/* Time is not passed back around a cycle, so that all of it reaches the routines that nobody calls.
 */
static void drop_cycles(const Graph *graph)
{
    for (int only_uncalled = TRUE; only_uncalled >= FALSE; only_uncalled--) {
        for (guint i = 0; i < graph->routines->len; i++) {
            Routine *routine = graph->routines->pdata[i];
            if (routine->state == UNSEEN && (routine->callers->len == 0 || !only_uncalled))
                mark_cycles_below(routine);
        }
    }
    for (guint i = 0; i < graph->arcs->len; i++) {
        Arc *arc = graph->arcs->pdata[i];
        if (arc->closes_cycle)
            g_ptr_array_remove(arc->callee->callers, arc);
    }
}

static Arc *likeliest_caller(const Routine *routine)
{
    Arc *best = NULL;
    for (guint i = 0; i < routine->callers->len; i++) {
        Arc *arc = routine->callers->pdata[i];
        if (best == NULL || arc->calls > best->calls)
            best = arc;
    }
    return best;
}

/* `path` is innermost first. */
static StackId stack_of(Graph *graph, const GArray *path, guint first)
{
    StackId stack = NO_ID;
    for (guint i = path->len; i-- > first;)
        stack = code_add_stack(graph->code, stack, g_array_index(path, FrameId, i));
    graph->frame_count += path->len;
    return stack;
}

static void add_calls(Graph *graph, const Arc *arc, Series *calls)
{
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(FrameId));
    g_array_append_val(path, arc->callee->entry);

    for (const Arc *above = arc; above != NULL && path->len < DEEPEST_STACK;
         above = likeliest_caller(above->caller))
        g_array_append_val(path, above->caller->entry);
    series_add(calls, (Sample){.stack = stack_of(graph, path, 0), .hits = (gint64)arc->calls});
}

/* Hands the hits to the callers in proportion, over all climbs if not in each. */
static void split(const Graph *graph, Climb climb, GArray *pending)
{
    const GPtrArray *callers = climb.routine->callers;
    if (graph->frame_count > MOST_SPLIT_FRAMES) {
        Climb next = {likeliest_caller(climb.routine)->caller, climb.hits, climb.depth + 1};
        g_array_append_val(pending, next);
        return;
    }

    double all_calls = 0;
    for (guint i = 0; i < callers->len; i++)
        all_calls += (double)((Arc *)callers->pdata[i])->calls;
    for (guint i = 0; i < callers->len; i++) {
        Arc *arc = callers->pdata[i];
        arc->credit += climb.hits * (double)arc->calls / all_calls;
    }

    for (guint left = climb.hits; left > 0;) {
        Arc *most_owed = callers->pdata[0];
        for (guint i = 1; i < callers->len; i++) {
            if (((Arc *)callers->pdata[i])->credit > most_owed->credit)
                most_owed = callers->pdata[i];
        }

        guint hits = (guint)CLAMP(floor(most_owed->credit), 1, left);
        most_owed->credit -= hits;
        left -= hits;
        g_array_append_vals(pending, &(Climb){most_owed->caller, hits, climb.depth + 1}, 1);
    }
}

/* Each part becomes a sample, and the same time among the calls. */
static void spread(Graph *graph, SampleEntry sample, Series *series, Series *calls)
{
    FrameId frame = code_stack(graph->code, sample.stack)->frame;
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(Climb));
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(FrameId));
    g_array_append_vals(pending, &(Climb){routine_at(graph, frame), sample.hits}, 1);

    while (pending->len > 0) {
        Climb climb = g_array_index(pending, Climb, pending->len - 1);
        g_array_set_size(pending, pending->len - 1);
        g_array_set_size(path, climb.depth);
        g_array_append_val(path, climb.routine->entry);
        if (climb.routine->callers->len > 0 && path->len < DEEPEST_STACK) {
            split(graph, climb, pending);
            continue;
        }

        StackId callers = stack_of(graph, path, 1);
        Sample part = {.stack = code_add_stack(graph->code, callers, frame), .hits = climb.hits};
        Sample estimate = {
            .stack = code_add_stack(graph->code, callers, g_array_index(path, FrameId, 0)),
            .label = CALLS_ARE_ESTIMATED,
            .value = (gint64)(climb.hits * series->period),
        };
        series_add(series, part);
        series_add(calls, estimate);
    }
}

/* `position` is that of the calls among the thread's series. */
static void estimate_thread(Code *code, const Thread *thread, guint position)
{
    g_autoptr(GPtrArray) routines = g_ptr_array_new_with_free_func(routine_free);
    g_autoptr(GPtrArray) arcs = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(IdMap) routine_indexes = id_map_new();
    g_autoptr(IdMap) arc_indexes = id_map_new();
    Graph graph = {code, routines, arcs, routine_indexes, arc_indexes};

    g_autoptr(Series) counted = thread->series->pdata[position];
    for (guint i = 0; i < series_length(counted); i++)
        add_arc(&graph, series_sample(counted, i));
    drop_cycles(&graph);

    Series *calls = thread->series->pdata[position] = series_new(counted->metric, NO_PERIOD);
    for (guint i = 0; i < arcs->len; i++)
        add_calls(&graph, arcs->pdata[i], calls);

    for (guint i = 0; i < thread->series->len; i++) {
        if (i == position)
            continue;

        g_autoptr(Series) flat = thread->series->pdata[i];
        thread->series->pdata[i] = series_new(flat->metric, flat->period);
        for (guint j = 0; j < series_length(flat); j++)
            spread(&graph, series_entry(flat, j), thread->series->pdata[i], calls);
    }
}

void stack_estimate_run(Profile *profile)
{
    for (guint i = 0; i < profile->processes->len; i++) {
        const Process *process = profile_process(profile, i);

        for (SeriesWalk walk = {process};
             process->has_estimated_stacks && series_walk_next(&walk);) {
            if (metric_counts_calls(walk.series->metric))
                estimate_thread(profile->code, walk.thread, walk.series_index - 1);
        }
    }
}
