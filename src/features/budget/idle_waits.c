#include "features/budget/idle_waits.h"

#include "features/budget/stack_roles.h"
#include "model/order.h"

#include <math.h>

enum {
    MOST_SLICES = 500,
};

#define SHORTEST_SLICE 0.02

/* A thread that is active for less of its time only assists. */
#define SMALLEST_WORKING_SHARE 0.05

/* Of its process's CPU time. A thread that has done so much has work of its own, however long it
 * then waits for other threads to end. */
#define SMALLEST_SHARE_OF_CPU_TIME 0.1

/* While no thread works, the first of these that exists is what the run waits for. */
typedef enum {
    CHOICE_MAIN_THREAD,
    CHOICE_PROGRAM_THREAD,
    CHOICE_MAIN_THREAD_ON_CONDITION,
    CHOICE_ANY_THREAD,
    CHOICE_UNSEEN_CHILD,
    CHOICE_COUNT,
} Choice;

/* In seconds since the run started. Empty if `from` is later than `to`. */
typedef struct {
    double from;
    double to;
} Span;

typedef struct {
    const Process *process;
    guint process_index;
    Thread *thread;
    gboolean works;
    Span life;
    Span running;
    double seconds_left_out;
    double seconds_put_back; /* Because nobody else worked. */
} ThreadFacts;

typedef struct {
    const Profile *profile;
    const Metric *wall;
    const Metric *blocked;
    const StackRole *roles;
    const gboolean *holds_lock; /* By stack. */
    GArray *threads;
    Span *children; /* By process: when working descendants lived. */

    guint slice_count;
    double slice_width;
    double *worked;             /* By slice, in seconds. */
    const Thread **substitutes; /* By slice: whose waits count because nobody worked. */
} Marking;

/* Goes through the waits of one thread. */
typedef struct {
    const Marking *marking;
    const ThreadFacts *facts;

    Series *series;
    Sample sample;
    Span span;
    StackRole role;
    gboolean holds_lock;
    WaitReason reason;

    guint series_index;
    guint index;
} WaitWalk;

static const Span empty_span = {INFINITY, -INFINITY};

static void extend(Span *span, Span other)
{
    *span = (Span){fmin(span->from, other.from), fmax(span->to, other.to)};
}

static Span span_of(const Process *process, const Series *series, Sample sample)
{
    double end = process->start + sample.time;
    return (Span){end - (double)sample.value / series->metric->steps_per_unit, end};
}

static gboolean wait_walk_next(WaitWalk *walk)
{
    const Process *process = walk->facts->process;
    const GPtrArray *all = walk->facts->thread->series;

    for (; walk->series_index < all->len; walk->series_index++, walk->index = 0) {
        Series *series = walk->series = all->pdata[walk->series_index];
        if (series->metric != walk->marking->blocked)
            continue;

        while (walk->index < series_length(series)) {
            Sample sample = walk->sample = series_sample(series, walk->index++);
            const Wait *wait = wait_of_label(process->waits, sample.label);
            if (wait == NULL)
                continue;

            walk->span = span_of(process, series, sample);
            walk->role = walk->marking->roles[sample.stack];
            walk->holds_lock = walk->marking->holds_lock[sample.stack];
            walk->reason = stack_role_reason(walk->role, wait);
            return TRUE;
        }
    }
    return FALSE;
}

static void set_idle(const WaitWalk *wait, gboolean is_idle)
{
    Sample sample = wait->sample;
    sample.label = is_idle ? sample.label | LABEL_IS_IDLE : sample.label & ~LABEL_IS_IDLE;
    series_replace(wait->series, wait->index - 1, sample);
}

static gboolean is_main_thread(const ThreadFacts *facts)
{
    return facts->thread->tid == facts->process->key.pid;
}

/* Such a wait is met on the way through work, and not for want of it. */
static gboolean is_part_of_work(const WaitWalk *wait)
{
    return wait->reason == WAIT_LOCK || wait->reason == WAIT_FILE || wait->reason == WAIT_PAGING ||
           wait->reason == WAIT_BARRIER || wait->holds_lock ||
           (wait->reason == WAIT_OPENMP && wait->role.place != PLACE_OPENMP_IDLE);
}

/* Returns its seconds on a CPU. */
static double add_series(ThreadFacts *facts, const Series *series)
{
    guint length = series_length(series);
    if (length == 0)
        return 0;

    Span span = {span_of(facts->process, series, series_sample(series, 0)).from,
                 span_of(facts->process, series, series_sample(series, length - 1)).to};
    extend(&facts->life, span);
    if (series_sample(series, 0).label >= LABEL_READY)
        return 0;

    double steps = 0;
    if (series->period != NO_PERIOD) {
        steps = (double)series_sum_hits(series, 0, length) * (double)series->period;
        extend(&facts->running, span);
    }
    for (guint i = 0; series->period == NO_PERIOD && i < length; i++)
        steps += (double)series_sample(series, i).value;
    return steps / series->metric->steps_per_unit;
}

static ThreadFacts gather_facts(const Marking *marking, guint process_index, Thread *thread)
{
    ThreadFacts facts = {profile_process(marking->profile, process_index), process_index, thread,
                         .life = empty_span, .running = empty_span};
    double active = 0;
    double passive = 0;

    for (guint i = 0; i < thread->series->len; i++) {
        const Series *series = thread->series->pdata[i];
        active += series->metric == marking->wall ? add_series(&facts, series) : 0;
    }

    gboolean has_own_work =
        active >= SMALLEST_SHARE_OF_CPU_TIME * process_cpu_seconds(facts.process);
    for (WaitWalk wait = {marking, &facts}; wait_walk_next(&wait);) {
        if (!has_own_work || wait.reason != WAIT_THREAD)
            *(is_part_of_work(&wait) ? &active : &passive) += wait.span.to - wait.span.from;
    }

    facts.works = active >= SMALLEST_WORKING_SHARE * (active + passive);
    return facts;
}

static ThreadFacts *facts_at(const Marking *marking, guint index)
{
    return &g_array_index(marking->threads, ThreadFacts, index);
}

/* The other ranks wait for it, however little it does. A script around it uses less CPU time. */
static void let_each_rank_work(const Marking *marking)
{
    ThreadFacts *chosen = NULL;

    for (guint i = 0; i <= marking->threads->len; i++) {
        ThreadFacts *facts = i < marking->threads->len ? facts_at(marking, i) : NULL;
        if (chosen != NULL && (facts == NULL || facts->process->rank != chosen->process->rank)) {
            chosen->works = TRUE;
            chosen = NULL;
        }
        if (facts != NULL && facts->process->rank != NO_RANK && is_main_thread(facts) &&
            (chosen == NULL ||
             process_cpu_seconds(facts->process) > process_cpu_seconds(chosen->process)))
            chosen = facts;
    }
}

static void find_working_children(const Marking *marking)
{
    const Profile *profile = marking->profile;
    g_autoptr(IdMap) by_pid = id_map_new();
    for (guint i = 0; i < profile->processes->len; i++) {
        const Process *process = profile_process(profile, i);
        id_map_set(by_pid, process_pid_on_host(process, process->key.pid), i);
        marking->children[i] = empty_span;
    }

    for (guint i = 0; i < marking->threads->len; i++) {
        const ThreadFacts *facts = facts_at(marking, i);
        const Process *process = facts->process;

        /* It ends at the first that knew already, so also where pids form a circle. */
        while (facts->works && facts->life.from <= facts->life.to) {
            guint32 parent = id_map_get(by_pid, process_pid_on_host(process, process->parent_pid));
            if (parent == NO_ID || (marking->children[parent].from <= facts->life.from &&
                                    marking->children[parent].to >= facts->life.to))
                break;
            extend(&marking->children[parent], facts->life);
            process = profile_process(profile, parent);
        }
    }
}

static gboolean is_for_children(const WaitWalk *wait)
{
    Span children = wait->marking->children[wait->facts->process_index];
    gboolean may_be = wait->reason == WAIT_CONDITION || wait->reason == WAIT_PIPE ||
                      wait->reason == WAIT_POLL || wait->reason == WAIT_SIGNAL;
    return wait->reason == WAIT_CHILD ||
           (may_be && wait->span.to > children.from && wait->span.from < children.to);
}

/* In a library's own pool, before its first work, or after its last. */
static gboolean is_parked(const WaitWalk *wait)
{
    Span running = wait->facts->running;
    return wait->reason == WAIT_CONDITION && !is_main_thread(wait->facts) &&
           (!wait->role.has_program_frame || wait->span.to <= running.from ||
            wait->span.to >= running.to);
}

static gboolean is_idle(const WaitWalk *wait)
{
    return !wait->facts->works || wait->reason == WAIT_THREAD ||
           wait->role.place == PLACE_OPENMP_IDLE || is_for_children(wait) || is_parked(wait);
}

static guint slice_at(const Marking *marking, double time)
{
    return (guint)fmin(fmax(time / marking->slice_width, 0), marking->slice_count - 1);
}

static void add_to_slices(const Marking *marking, Span span, double sign)
{
    for (guint i = slice_at(marking, span.from); i <= slice_at(marking, span.to); i++) {
        double from = fmax(span.from, i * marking->slice_width);
        double to = fmin(span.to, (i + 1) * marking->slice_width);
        marking->worked[i] += sign * fmax(to - from, 0);
    }
}

static void mark_thread(const Marking *marking, ThreadFacts *facts)
{
    if (facts->works)
        add_to_slices(marking, facts->life, 1);

    for (WaitWalk wait = {marking, facts}; wait_walk_next(&wait);) {
        if (!is_idle(&wait))
            continue;
        set_idle(&wait, TRUE);
        facts->seconds_left_out += wait.span.to - wait.span.from;
        if (facts->works)
            add_to_slices(marking, wait.span, -1);
    }
}

static Choice choice_of(const WaitWalk *wait)
{
    if (wait->reason == WAIT_CHILD || wait->reason == WAIT_THREAD)
        return CHOICE_UNSEEN_CHILD;
    if (wait->reason == WAIT_CONDITION)
        return is_main_thread(wait->facts) ? CHOICE_MAIN_THREAD_ON_CONDITION : CHOICE_ANY_THREAD;
    if (is_main_thread(wait->facts))
        return CHOICE_MAIN_THREAD;
    return wait->role.has_program_frame ? CHOICE_PROGRAM_THREAD : CHOICE_ANY_THREAD;
}

static gboolean does_nobody_work(const Marking *marking, guint slice)
{
    return marking->worked[slice] < marking->slice_width / 2;
}

static void count_where_nobody_works(const Marking *marking, ThreadFacts *facts, Choice choice)
{
    for (WaitWalk wait = {marking, facts}; wait_walk_next(&wait);) {
        guint middle = slice_at(marking, (wait.span.from + wait.span.to) / 2);
        const Thread *substitute = marking->substitutes[middle];
        if (!(wait.sample.label & LABEL_IS_IDLE) || choice_of(&wait) != choice ||
            !does_nobody_work(marking, middle) ||
            (substitute != NULL && substitute != facts->thread))
            continue;

        set_idle(&wait, FALSE);
        facts->seconds_left_out -= wait.span.to - wait.span.from;
        facts->seconds_put_back += wait.span.to - wait.span.from;
        for (guint i = slice_at(marking, wait.span.from); i <= slice_at(marking, wait.span.to);
             i++) {
            if (marking->substitutes[i] == NULL)
                marking->substitutes[i] = facts->thread;
        }
    }
}

static gboolean is_there_a_slice_without_work(const Marking *marking)
{
    for (guint slice = 0; slice < marking->slice_count; slice++) {
        if (does_nobody_work(marking, slice))
            return TRUE;
    }
    return FALSE;
}

static int compare_youngest_first(gconstpointer first, gconstpointer second)
{
    const Process *a = ((const ThreadFacts *)first)->process;
    const Process *b = ((const ThreadFacts *)second)->process;
    return a->start != b->start ? ORDER_DESCENDING(a->start, b->start)
                                : ORDER_DESCENDING(a->key.pid, b->key.pid);
}

static gboolean *find_holders(const Profile *profile)
{
    gboolean *holds_lock = g_new0(gboolean, profile->code->stacks->len + 1);

    for (guint i = 0; i < profile->processes->len; i++) {
        const GArray *waits = profile_process(profile, i)->waits;
        for (guint j = 0; waits != NULL && j < waits->len; j++) {
            if (g_array_index(waits, Wait, j).holder != NO_ID)
                holds_lock[g_array_index(waits, Wait, j).holder] = TRUE;
        }
    }
    return holds_lock;
}

static void add_threads(const Marking *marking, guint process_index)
{
    const Process *process = profile_process(marking->profile, process_index);
    if (process->waits == NULL)
        return;

    /* A team waits for each of its members. */
    g_autoptr(IdMap) members = id_map_new();
    for (guint i = 0; i < process->members->len; i++)
        id_map_set(members, g_array_index(process->members, MemberTally, i).tid, i);

    for (guint i = 0; i < process->threads->len; i++) {
        ThreadFacts facts = gather_facts(marking, process_index, process->threads->pdata[i]);
        facts.works |= id_map_get(members, facts.thread->tid) != NO_ID;
        g_array_append_val(marking->threads, facts);
    }
}

void idle_waits_mark(Profile *profile)
{
    const Metric *wall = profile_find_metric(profile, MEANING_WALL);
    if (wall == NULL)
        return;

    guint slice_count = (guint)CLAMP(profile->duration / SHORTEST_SLICE, 1, MOST_SLICES);
    g_autofree StackRole *roles = stack_roles_new(profile->code);
    g_autofree gboolean *holds_lock = find_holders(profile);
    g_autoptr(GArray) threads = g_array_new(FALSE, FALSE, sizeof(ThreadFacts));
    g_autofree Span *children = g_new0(Span, profile->processes->len);
    g_autofree double *worked = g_new0(double, slice_count);
    g_autofree const Thread **substitutes = g_new0(const Thread *, slice_count);
    Marking marking = {
        .profile = profile,
        .wall = wall,
        .blocked = profile_find_metric(profile, MEANING_BLOCKED),
        .roles = roles,
        .holds_lock = holds_lock,
        .threads = threads,
        .children = children,
        .slice_count = slice_count,
        .slice_width = fmax(profile->duration, 1e-6) / slice_count,
        .worked = worked,
        .substitutes = substitutes,
    };

    for (guint i = 0; i < profile->processes->len; i++)
        add_threads(&marking, i);
    let_each_rank_work(&marking);
    find_working_children(&marking);
    for (guint i = 0; i < threads->len; i++)
        mark_thread(&marking, facts_at(&marking, i));

    /* A child comes before the shell that reads its output. */
    g_array_sort(threads, compare_youngest_first);
    gboolean has_gap = is_there_a_slice_without_work(&marking);
    for (Choice choice = 0; choice < CHOICE_COUNT && has_gap; choice++) {
        for (guint i = 0; i < threads->len; i++)
            count_where_nobody_works(&marking, facts_at(&marking, i), choice);
    }
    for (guint i = 0; i < threads->len; i++) {
        const ThreadFacts *facts = facts_at(&marking, i);
        facts->thread->is_idle =
            !facts->works &&
            facts->seconds_put_back < SMALLEST_WORKING_SHARE * facts->seconds_left_out;
    }
}
