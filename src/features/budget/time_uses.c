/* Gives each sample of elapsed time its kind and its reason. */

#include "features/budget/budget.h"

#include "features/budget/stack_roles.h"
#include "query/cost_walk.h"
#include "query/job_account.h"
#include "query/own_code.h"

#include <math.h>

typedef struct {
    const Query *query;
    const StackRole *roles;
    gboolean leaves_out_idle;
    gboolean is_all_cpu_time_work; /* There are no samples, and no runtime that could spin. */
    TimeVisitor visit;
    gpointer data;

    const StackId *stand_ins; /* By stack: the one under which its samples are visited. */

    /* The sums of one series, by stack and label, and the keys that have any. */
    guint64 *hits;
    gsize *keys;
} Walk;

static const BudgetKind kind_of_reason[WAIT_REASON_COUNT] = {
    [WAIT_LOCK] = BUDGET_LOCK,      [WAIT_CONDITION] = BUDGET_LOCK, [WAIT_BARRIER] = BUDGET_LOCK,
    [WAIT_THREAD] = BUDGET_UNKNOWN, [WAIT_CHILD] = BUDGET_UNKNOWN,  [WAIT_UNSEEN] = BUDGET_UNKNOWN,
    [WAIT_SLEEP] = BUDGET_SLEEP,    [WAIT_SIGNAL] = BUDGET_SLEEP,   [WAIT_FILE] = BUDGET_IO,
    [WAIT_PIPE] = BUDGET_IO,        [WAIT_SOCKET] = BUDGET_IO,      [WAIT_POLL] = BUDGET_IO,
    [WAIT_PAGING] = BUDGET_IO,      [WAIT_KERNEL] = BUDGET_SYSTEM,  [WAIT_MPI] = BUDGET_MPI,
    [WAIT_OPENMP] = BUDGET_OPENMP,  [WAIT_NO_CPU] = BUDGET_READY,
};

BudgetKind budget_kind_of_reason(WaitReason reason)
{
    return kind_of_reason[reason];
}

/* A CPU would do nothing for a thread that is only waiting for another, so that time is the
 * runtime's too. */
static WaitReason reason_when_not_blocked(StackRole role, guint32 label)
{
    if (role.place == PLACE_MPI)
        return WAIT_MPI;
    if (role.place != PLACE_PROGRAM && role.place != PLACE_UNSEEN)
        return WAIT_OPENMP;
    return label == LABEL_READY ? WAIT_NO_CPU : NOT_A_WAIT;
}

static void classify(TimeUse *use, const Process *process, StackRole role)
{
    use->wait = wait_of_label(process->waits, use->label);
    gboolean is_blocked = use->wait != NULL;
    use->reason =
        is_blocked ? stack_role_reason(role, use->wait) : reason_when_not_blocked(role, use->label);
    use->is_idle = is_blocked ? (use->label & LABEL_IS_IDLE) != 0
                              : use->label == LABEL_READY && use->thread->is_idle;

    if (use->reason != NOT_A_WAIT)
        use->kind = kind_of_reason[use->reason];
    else if (role.place == PLACE_UNSEEN)
        use->kind = BUDGET_UNKNOWN;
    else
        use->kind = use->label == SAMPLE_IN_USER_CODE ? BUDGET_COMPUTE : BUDGET_SYSTEM;
}

static void visit_part(const Walk *walk, TimeUse use, BudgetKind kind, double seconds)
{
    use.kind = kind;
    use.seconds = seconds;
    if (seconds > 0)
        walk->visit(&use, walk->data);
}

static void visit_unsampled_cpu_time(const Walk *walk, TimeUse use, double user, double system)
{
    if (!walk->is_all_cpu_time_work || user + system <= 0) {
        visit_part(walk, use, BUDGET_UNKNOWN, use.seconds);
        return;
    }
    visit_part(walk, use, BUDGET_COMPUTE, use.seconds * user / (user + system));
    visit_part(walk, use, BUDGET_SYSTEM, use.seconds * system / (user + system));
}

/* This and the next three return the seconds that they have visited. */
static double visit_sample(const Walk *walk, guint position, const SeriesWalk *source,
                           Sample sample)
{
    const Process *process = source->process;
    if (walk->query->shown_stacks[sample.stack] == NO_ID)
        return 0;

    TimeUse use = {position, source->thread, sample.stack, sample.label,
                   fmax((double)sample.value, 0) / source->metric->steps_per_unit};
    classify(&use, process, walk->roles[sample.stack]);
    use.is_idle &= walk->leaves_out_idle;
    if (use.kind == BUDGET_UNKNOWN && use.reason == NOT_A_WAIT)
        visit_unsampled_cpu_time(walk, use, process->user_seconds, process->system_seconds);
    else
        walk->visit(&use, walk->data);
    return use.seconds;
}

/* There can be a hundred million, so equal ones are added up first. */
static double visit_periods(const Walk *walk, guint position, const SeriesWalk *source,
                            TimeRange range)
{
    const Series *series = source->series;
    gboolean keeps_all = time_range_is_all(range);
    guint length = series_length(series);
    guint64 *hits = walk->hits;
    gsize key_count = 0;

    for (guint i = 0; i < length; i++) {
        SampleEntry entry = series_entry(series, i);
        gsize key = (gsize)walk->stand_ins[entry.stack] << SAMPLE_LABEL_BITS | entry.label;
        if (entry.hits == 0 || !(keeps_all || time_range_holds(range, series_time(series, i))))
            continue;

        /* Whether it is new is too random for a branch. */
        walk->keys[key_count] = key;
        key_count += hits[key] == 0;
        hits[key] += entry.hits;
    }

    double sum = 0;
    for (gsize i = 0; i < key_count; i++) {
        gsize key = walk->keys[i];
        Sample sample = {.stack = key >> SAMPLE_LABEL_BITS,
                         .value = (gint64)(walk->hits[key] * series->period),
                         .label = key % (1 << SAMPLE_LABEL_BITS)};
        sum += visit_sample(walk, position, source, sample);
        walk->hits[key] = 0;
    }
    return sum;
}

static double visit_values(const Walk *walk, guint position, const SeriesWalk *source,
                           TimeRange range)
{
    double sum = 0;
    for (guint i = 0; i < series_length(source->series); i++) {
        Sample sample = series_sample(source->series, i);
        if (time_range_holds(range, sample.time))
            sum += visit_sample(walk, position, source, sample);
    }
    return sum;
}

static double visit_samples(const Walk *walk, guint position, const Metric *metric)
{
    const Filter *filter = walk->query->filter;
    const Process *process = query_process(walk->query, position);
    TimeRange range = {filter->from - process->start, filter->to - process->start};
    double sum = 0;

    for (SeriesWalk each = {process, metric}; metric != NULL && series_walk_next(&each);) {
        if (filter_keeps_thread(filter, each.thread))
            sum += each.series->period != NO_PERIOD ? visit_periods(walk, position, &each, range)
                                                    : visit_values(walk, position, &each, range);
    }
    return sum;
}

static double seconds_in_view(const Query *query, const Process *process)
{
    double from = fmax(query->from, process->start + process->watched_from);
    return fmax(fmin(query->to, process_end(process)) - from, 0);
}

/* By position. */
static double *sum_lives_of_children(const Query *query)
{
    double *seconds = g_new0(double, query->processes->len);
    g_autoptr(IdMap) positions = id_map_new();

    for (guint i = 0; i < query->processes->len; i++) {
        const Process *process = query_process(query, i);
        id_map_set(positions, process_pid_on_host(process, process->key.pid), i);
    }
    for (guint i = 0; i < query->processes->len; i++) {
        const Process *child = query_process(query, i);
        guint32 parent = id_map_get(positions, process_pid_on_host(child, child->parent_pid));
        if (parent != NO_ID && parent != i)
            seconds[parent] += seconds_in_view(query, child);
    }
    return seconds;
}

/* For a process whose waits were not watched: what the kernel counted for it as a whole. */
static void visit_totals(const Walk *walk, guint position, double sampled, double of_children)
{
    const Query *query = walk->query;
    const Process *process = query_process(query, position);
    if (process->readings->len == 0 || process->is_partly_measured ||
        query->filter->threads->len > 0 || query->filter->within != NULL)
        return;

    double user = job_count_of(query, process, GAUGE_USER_TIME);
    double system = job_count_of(query, process, GAUGE_SYSTEM_TIME);
    double ready = job_count_of(query, process, GAUGE_CPU_WAIT);
    double on_cpu = fmax(user + system - job_collector_seconds_of(query, process), sampled);
    double blocked = fmax(seconds_in_view(query, process) - on_cpu - ready, 0);
    double disk = fmin(job_count_of(query, process, GAUGE_DISK_WAIT), blocked);

    TimeUse use = {position, NULL, NO_ID, .seconds = on_cpu - sampled, .reason = NOT_A_WAIT};
    visit_unsampled_cpu_time(walk, use, user, system);
    use.reason = WAIT_NO_CPU;
    visit_part(walk, use, BUDGET_READY, ready);
    use.reason = WAIT_FILE;
    visit_part(walk, use, BUDGET_IO, disk);
    use.reason = WAIT_UNSEEN;
    visit_part(walk, use, BUDGET_UNKNOWN, blocked - disk - of_children);
}

/* Whoever picks out only idle threads wants to know about those. */
static gboolean keeps_a_working_thread(const Query *query)
{
    for (guint i = 0; i < query->processes->len; i++) {
        const GPtrArray *threads = query_process(query, i)->threads;
        for (guint j = 0; j < threads->len; j++) {
            const Thread *thread = threads->pdata[j];
            if (!thread->is_idle && filter_keeps_thread(query->filter, thread))
                return TRUE;
        }
    }
    return FALSE;
}

static gboolean may_spin(const Profile *profile)
{
    for (ModuleId id = 0; id < profile->code->modules->len; id++) {
        Category category = code_module(profile->code, id)->category;
        if (category == CATEGORY_MPI || category == CATEGORY_OPENMP)
            return TRUE;
    }
    return profile_process(profile, profile->processes->len - 1)->rank != NO_RANK;
}

static const Metric *find_processor_time(const Profile *profile)
{
    for (guint i = 0; i < profile->metrics->len; i++) {
        if (metric_is_processor_time(profile_metric(profile, i)))
            return profile_metric(profile, i);
    }
    return NULL;
}

/* Stacks of the program that end in the same kind of call are all alike to the budget. */
static StackId *choose_stand_ins(const Query *query, StackGrouping grouping, gconstpointer data)
{
    const StackRole *roles = query_stack_roles(query);
    guint count = query->profile->code->stacks->len;
    StackId *stand_ins = g_new(StackId, count + 1);
    g_autoptr(IdMap) firsts = id_map_new();

    for (StackId id = 0; id < count; id++) {
        stand_ins[id] = id;
        if (grouping == NULL || roles[id].place != PLACE_PROGRAM ||
            query->shown_stacks[id] == NO_ID)
            continue;

        guint64 key = id_pair(grouping(query->shown_stacks[id], data), roles[id].call);
        if (id_map_get(firsts, key) == NO_ID)
            id_map_set(firsts, key, id);
        stand_ins[id] = id_map_get(firsts, key);
    }
    return stand_ins;
}

void budget_visit_by_group(const Query *query, StackGrouping grouping, TimeVisitor visit,
                           gpointer data)
{
    const Profile *profile = query->profile;
    g_autofree double *of_children = sum_lives_of_children(query);
    g_autofree StackId *stand_ins = choose_stand_ins(query, grouping, data);
    gsize key_count = (gsize)profile->code->stacks->len << SAMPLE_LABEL_BITS;
    g_autofree guint64 *hits = g_new0(guint64, key_count);
    g_autofree gsize *keys = g_new(gsize, key_count + 1);
    Walk walk = {
        .query = query,
        .roles = query_stack_roles(query),
        .leaves_out_idle = keeps_a_working_thread(query),
        .is_all_cpu_time_work =
            profile_find_metric(profile, MEANING_CPU) == NULL && !may_spin(profile),
        .visit = visit,
        .data = data,
        .stand_ins = stand_ins,
        .hits = hits,
        .keys = keys,
    };

    for (guint i = 0; i < query->processes->len; i++) {
        if (query_process(query, i)->waits != NULL)
            visit_samples(&walk, i, profile_find_metric(profile, MEANING_WALL));
        else
            visit_totals(&walk, i, visit_samples(&walk, i, find_processor_time(profile)),
                         of_children[i]);
    }
}

void budget_visit(const Query *query, TimeVisitor visit, gpointer data)
{
    budget_visit_by_group(query, NULL, visit, data);
}

static guint32 one_group(StackId shown, gconstpointer data)
{
    return 0;
}

void budget_visit_coarsely(const Query *query, TimeVisitor visit, gpointer data)
{
    budget_visit_by_group(query, one_group, visit, data);
}

static gboolean is_of_runtime(const Code *code, FrameId frame)
{
    Category category = code_site_category(code, code_outermost_site(code, frame));
    return category == CATEGORY_MPI || category == CATEGORY_OPENMP ||
           code_marker_at(code, frame) != MARKER_COUNT;
}

static const Site *find_calling_site(const Code *code, StackId stack)
{
    /* A runtime calls the system's code, and the system starts the runtime's threads. */
    for (StackId id = stack; id != NO_ID; id = code_stack(code, id)->parent) {
        FrameId frame = code_stack(code, id)->frame;
        if (is_of_runtime(code, frame))
            stack = code_stack(code, id)->parent;
        else if (code_module(code, code_frame(code, frame)->module)->category != CATEGORY_SYSTEM)
            break;
    }

    const Site *site = own_code_innermost_site(code, stack);
    return site != NULL && !code_is_marker(code, site->function) ? site : NULL;
}

/* As it is shown, a wait for the team is nobody's callee. */
const Site *budget_calling_site(const Query *query, StackId recorded)
{
    if (recorded == NO_ID)
        return NULL;

    StackId shown = query->shown_stacks[recorded];
    const Site *site = shown != NO_ID ? find_calling_site(query->code, shown) : NULL;
    return site != NULL ? site : find_calling_site(query->profile->code, recorded);
}
