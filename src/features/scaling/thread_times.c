#include "features/scaling/thread_times.h"

#include "features/budget/budget.h"
#include "features/scaling/function_paths.h"
#include "query/own_code.h"

/* In a run that uses less of one CPU, waiting is what the threads are there for. */
#define SMALLEST_COMPUTING_SHARE 0.1

typedef struct {
    const Query *query;
    gboolean has_ranks;
    gboolean keeps_idle_waits;
    StackFacts *facts; /* By stack. */
    guint32 *groups;   /* By stack. */
    guint32 *entries;  /* By stack: its index among the current thread's, or NO_ID. */
    GArray *threads;
    TeamVisitor visit;
    gpointer data;
} Walk;

static FunctionId find_caller(const Code *code, StackId stack, FunctionId function)
{
    gboolean has_met = FALSE;

    for (; stack != NO_ID; stack = code_stack(code, stack)->parent) {
        FrameId frame = code_stack(code, stack)->frame;
        for (guint depth = 0; depth < code_site_count(code, frame); depth++) {
            FunctionId id = code_site(code, frame, depth)->function;
            if (has_met && id != function)
                return id;
            has_met |= id == function;
        }
    }
    return NO_ID;
}

static StackFacts *find_stack_facts(const Code *code)
{
    StackFacts *all = g_new0(StackFacts, code->stacks->len + 1);

    for (StackId id = 0; id < code->stacks->len; id++) {
        const Stack *stack = code_stack(code, id);
        const Site *own = own_code_innermost_site(code, id);
        const Site *site = own != NULL ? own : code_stack_site(code, id);
        FunctionId routine = code_outermost_site(code, stack->frame)->function;

        all[id] = (StackFacts){
            .function = site->function,
            .caller = find_caller(code, id, site->function),
            .is_in_region = code_function(code, routine)->owner != NULL ||
                            (stack->parent != NO_ID && all[stack->parent].is_in_region),
            .is_in_mpi = code_site_category(code, site) == CATEGORY_MPI,
        };
    }
    return all;
}

static guint32 number_pair(IdMap *numbers, guint *count, guint32 first, guint32 second)
{
    guint64 key = id_pair(first, second);
    if (id_map_get(numbers, key) == NO_ID)
        id_map_set(numbers, key, (*count)++);
    return id_map_get(numbers, key);
}

/* By stack. Those of one group have the same functions on them, and the same facts, so a study
 * need not tell them apart. They differ in addresses, and in the depth of a recursion. */
static guint32 *group_stacks(const Query *query, const StackFacts *facts)
{
    const Code *code = query->code;
    const guint32 *paths = query_function_paths(query)->by_stack;
    guint32 *groups = g_new(guint32, code->stacks->len + 1);
    g_autoptr(IdMap) calls = id_map_new();
    g_autoptr(IdMap) numbers = id_map_new();
    guint call_count = 0;
    guint group_count = 0;

    for (StackId id = 0; id < code->stacks->len; id++) {
        guint32 call = number_pair(calls, &call_count, facts[id].function, facts[id].caller);
        guint32 flags = facts[id].is_in_region << 1 | facts[id].is_in_mpi;
        groups[id] = number_pair(numbers, &group_count, paths[id], call << 2 | flags);
    }
    return groups;
}

static guint32 group_of(StackId shown, gconstpointer walk)
{
    return ((const Walk *)walk)->groups[shown];
}

static ThreadTime *last_thread(const Walk *walk)
{
    return walk->threads->len > 0
               ? &g_array_index(walk->threads, ThreadTime, walk->threads->len - 1)
               : NULL;
}

static void end_team(Walk *walk)
{
    if (walk->threads->len > 0)
        walk->visit(walk->threads, walk->data);
    g_array_set_size(walk->threads, 0);
}

static ThreadTime *thread_of(Walk *walk, const Process *process, const Thread *thread)
{
    const ThreadTime *last = last_thread(walk);
    if (last != NULL && (last->process != process || last->thread != thread)) {
        for (guint i = 0; i < last->stacks->len; i++)
            walk->entries[stack_time(last, i)->stack] = NO_ID;
        if (last->process->rank != process->rank)
            end_team(walk);
        last = NULL;
    }

    if (last == NULL) {
        ThreadTime time = {process, thread, .stacks = g_array_new(FALSE, FALSE, sizeof(StackTime))};
        g_array_append_val(walk->threads, time);
    }
    return last_thread(walk);
}

static void add_to_stack(const Walk *walk, ThreadTime *thread, StackId stack, const TimeUse *use)
{
    if (walk->entries[stack] == NO_ID) {
        walk->entries[stack] = thread->stacks->len;
        g_array_append_vals(thread->stacks, &(StackTime){stack, &walk->facts[stack]}, 1);
    }
    StackTime *time = &g_array_index(thread->stacks, StackTime, walk->entries[stack]);
    *(use->label == LABEL_READY ? &time->ready : &time->seconds) += use->seconds;
}

static gboolean starts_or_ends_mpi(const Code *code, StackId stack)
{
    const char *name = code_function(code, code_stack_site(code, stack)->function)->name;
    return g_str_has_prefix(name, "MPI_Init") || strcmp(name, "MPI_Finalize") == 0;
}

static gboolean is_openmp_at_work(const Code *code, StackId stack)
{
    Marker marker = code_marker_at(code, code_stack(code, stack)->frame);
    return marker == MARKER_RUNTIME || marker == MARKER_LOCK;
}

/* NULL for a wait for other threads to finish, which is what the other sums leave over. */
static double *sum_for(const Walk *walk, ThreadTime *thread, StackId stack, const TimeUse *use)
{
    const Code *code = walk->query->code;

    if (use->kind == BUDGET_IO || use->kind == BUDGET_SLEEP || use->reason == WAIT_KERNEL)
        return !use->is_idle || walk->keeps_idle_waits ? &thread->waits : NULL;

    /* A starved thread can run so little that the budget takes it for idle. */
    if (use->is_idle && use->reason != WAIT_NO_CPU)
        return NULL;

    switch (use->reason) {
    case NOT_A_WAIT:
        return &thread->running;
    case WAIT_NO_CPU:
        return &thread->ready;
    case WAIT_MPI:
        if (use->label == LABEL_READY)
            return &thread->ready;
        return stack != NO_ID && starts_or_ends_mpi(code, stack) ? &thread->mpi_start_up
                                                                 : &thread->mpi;
    case WAIT_LOCK:
        return &thread->synchronising;
    case WAIT_OPENMP:
        return stack != NO_ID && is_openmp_at_work(code, stack) ? &thread->synchronising : NULL;
    default:
        return NULL;
    }
}

static void add_use(const TimeUse *use, gpointer data)
{
    Walk *walk = data;
    const Process *process = query_process(walk->query, use->position);
    if (walk->has_ranks && process->rank == NO_RANK)
        return;

    ThreadTime *thread = thread_of(walk, process, use->thread);
    StackId stack = use->stack != NO_ID ? walk->query->shown_stacks[use->stack] : NO_ID;
    double *sum = sum_for(walk, thread, stack, use);
    if (sum == NULL)
        return;

    *sum += use->seconds;
    if (stack != NO_ID)
        add_to_stack(walk, thread, stack, use);
}

static void clear_thread(gpointer thread)
{
    g_array_unref(((ThreadTime *)thread)->stacks);
}

static gboolean hardly_computes(const Query *query)
{
    double seconds = 0;
    for (guint i = 0; i < query->processes->len; i++)
        seconds += process_cpu_seconds(query_process(query, i));
    return seconds < SMALLEST_COMPUTING_SHARE * (query->to - query->from);
}

void thread_times_visit(const Query *query, TeamVisitor visit, gpointer data)
{
    guint stack_count = query->code->stacks->len;
    g_autofree StackFacts *facts = find_stack_facts(query->code);
    g_autofree guint32 *groups = group_stacks(query, facts);
    g_autofree guint32 *entries = g_new(guint32, stack_count + 1);
    g_autoptr(GArray) threads = g_array_new(FALSE, FALSE, sizeof(ThreadTime));
    Walk walk = {
        .query = query,
        .has_ranks = query_process(query, query->processes->len - 1)->rank != NO_RANK,
        .keeps_idle_waits = hardly_computes(query),
        .facts = facts,
        .groups = groups,
        .entries = entries,
        .threads = threads,
        .visit = visit,
        .data = data,
    };

    g_array_set_clear_func(threads, clear_thread);
    for (StackId id = 0; id < stack_count; id++)
        entries[id] = NO_ID;
    budget_visit_by_group(query, group_of, add_use, &walk);
    end_team(&walk);
}
