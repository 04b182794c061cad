#include "features/scaling/study.h"

#include "features/budget/budget.h"
#include "features/scaling/study_checks.h"
#include "model/order.h"

#include <math.h>

static int compare_runs(gconstpointer first, gconstpointer second)
{
    const RunSummary *a = *(RunSummary *const *)first;
    const RunSummary *b = *(RunSummary *const *)second;

    if (a->workers != b->workers)
        return ORDER_ASCENDING(a->workers, b->workers);
    if (a->ranks != b->ranks)
        return ORDER_ASCENDING(a->ranks, b->ranks);
    return ORDER_ASCENDING(a->elapsed, b->elapsed);
}

static const RunSummary *find_median(Study *study, RunSummary *const *sorted, guint count)
{
    if (count % 2 == 1)
        return sorted[count / 2];

    RunSummary *mean = run_summary_new_between(sorted[count / 2 - 1], sorted[count / 2]);
    g_ptr_array_add(study->means, mean);
    return mean;
}

static void find_points(Study *study)
{
    RunSummary *const *all = (RunSummary *const *)study->runs->pdata;
    study->points = g_array_new(FALSE, FALSE, sizeof(StudyPoint));
    study->means = g_ptr_array_new_with_free_func((GDestroyNotify)run_summary_free);

    for (guint first = 0, end = 0; first < study->runs->len; first = end) {
        while (end < study->runs->len && all[end]->workers == all[first]->workers &&
               all[end]->ranks == all[first]->ranks)
            end++;
        StudyPoint point = {find_median(study, all + first, end - first), end - first,
                            all[first]->elapsed, all[end - 1]->elapsed};
        g_array_append_val(study->points, point);
        study->was_busy |= point.median->was_busy;
    }
}

/* What the first point's seconds would ideally have become. */
static double ideal_seconds(const Study *study, const RunSummary *run, double seconds)
{
    return study->is_weak ? seconds : seconds / study_ideal_speedup(study, run);
}

static int compare_losses(gconstpointer first, gconstpointer second)
{
    const Loss *a = first;
    const Loss *b = second;

    if (a->lost.self != b->lost.self)
        return ORDER_DESCENDING(a->lost.self, b->lost.self);
    if (a->lost.total != b->lost.total)
        return ORDER_DESCENDING(a->lost.total, b->lost.total);
    return strcmp(a->name, b->name);
}

static GArray *rank_losses(const Study *study, GHashTable *first, GHashTable *last)
{
    GArray *losses = g_array_new(FALSE, FALSE, sizeof(Loss));
    GHashTableIter next;
    gpointer name = NULL;
    gpointer time = NULL;

    for (g_hash_table_iter_init(&next, last); g_hash_table_iter_next(&next, &name, &time);) {
        const RoutineTime *before = g_hash_table_lookup(first, name);
        Loss loss = {name, before != NULL ? *before : (RoutineTime){0}, *(RoutineTime *)time};
        loss.lost.self = loss.last.self - ideal_seconds(study, study_last(study), loss.first.self);
        loss.lost.total =
            loss.last.total - ideal_seconds(study, study_last(study), loss.first.total);
        g_array_append_val(losses, loss);
    }
    g_array_sort(losses, compare_losses);
    return losses;
}

typedef struct {
    const StudiedRuns *runs;
    GPtrArray *queries;
    GPtrArray *summaries;
} Summarising;

/* A pool takes no null task, so the number is the run's index plus one. */
static void summarise_run(gpointer number, gpointer data)
{
    const Summarising *work = data;
    guint index = GPOINTER_TO_UINT(number) - 1;
    work->queries->pdata[index] = query_new_of_whole(work->runs->profiles[index]);
    work->summaries->pdata[index] =
        run_summary_new(work->queries->pdata[index], work->runs->names[index]);
}

static void summarise_runs(Summarising *work)
{
    GThreadPool *pool =
        g_thread_pool_new(summarise_run, work, (int)g_get_num_processors(), FALSE, NULL);
    g_ptr_array_set_size(work->queries, (int)work->runs->count);
    g_ptr_array_set_size(work->summaries, (int)work->runs->count);

    for (guint number = work->runs->count; number > 0; number--)
        g_thread_pool_push(pool, GUINT_TO_POINTER(number), NULL);
    g_thread_pool_free(pool, FALSE, TRUE);
}

Study *study_new(const StudiedRuns *runs)
{
    Study *study = g_new0(Study, 1);
    study->is_weak = runs->is_weak;
    study->runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_summary_free);

    g_autoptr(GPtrArray) queries = g_ptr_array_new_with_free_func((GDestroyNotify)query_free);
    summarise_runs(&(Summarising){runs, queries, study->runs});
    study_check(runs, queries, study->runs);

    g_ptr_array_sort(study->runs, compare_runs);
    find_points(study);
    study->routines = rank_losses(study, study_first(study)->routines, study_last(study)->routines);
    study->regions = rank_losses(study, study_first(study)->regions, study_last(study)->regions);
    return study;
}

void study_free(Study *study)
{
    g_array_unref(study->points);
    g_array_unref(study->routines);
    g_array_unref(study->regions);
    g_ptr_array_unref(study->means);
    g_ptr_array_unref(study->runs);
    g_free(study);
}

double study_ideal_speedup(const Study *study, const RunSummary *run)
{
    return (double)run->workers / study_first(study)->workers;
}

double study_speedup(const Study *study, const RunSummary *run, double seconds)
{
    double work = study->is_weak ? study_ideal_speedup(study, run) : 1;
    return work * study_first(study)->elapsed / seconds;
}

double study_efficiency(const Study *study, const RunSummary *run)
{
    return study_speedup(study, run, run->elapsed) / study_ideal_speedup(study, run);
}

/* Amdahl's law, solved as by Karp and Flatt, but for a first run of any size; or Gustafson's. */
double study_serial_fraction(const Study *study, const RunSummary *run)
{
    const RunSummary *first = study_first(study);
    if (run->workers == first->workers || run->is_rough || first->is_rough)
        return NAN;

    double ratio = run->undisturbed / first->undisturbed;
    double ideal = study_ideal_speedup(study, run);
    if (study->is_weak)
        return CLAMP((ideal - ideal / ratio) / (ideal - 1), 0, 1);
    if (ratio >= 1)
        return 1;

    double excess = ratio / first->workers - 1.0 / run->workers;
    return fmax(excess, 0) / (1 - ratio + fmax(excess, 0));
}

double study_lost_share(const Study *study, const RunSummary *run, Part part)
{
    return (run->parts[part] - ideal_seconds(study, run, study_first(study)->parts[part])) /
           run->elapsed;
}

const char *part_title(Part part)
{
    static const char *const titles[PART_COUNT] = {
        [PART_SERIAL] = N_("Serial code"),          [PART_IMBALANCE] = N_("Load balance"),
        [PART_COMMUNICATION] = N_("Communication"), [PART_COMPUTATION] = N_("More computation"),
        [PART_WAITS] = N_("I/O and sleep"),         [PART_NO_CPU] = N_("No free CPU"),
        [PART_OTHER] = N_("Start-up, other"),
    };
    return _(titles[part]);
}

/* Those that the budget has too keep their colours. */
ColourIndex part_colour(Part part)
{
    static const BudgetKind likenesses[PART_COUNT] = {
        [PART_SERIAL] = BUDGET_LOCK,       [PART_IMBALANCE] = BUDGET_OPENMP,
        [PART_COMMUNICATION] = BUDGET_MPI, [PART_COMPUTATION] = BUDGET_SLEEP,
        [PART_WAITS] = BUDGET_IO,          [PART_NO_CPU] = BUDGET_READY,
        [PART_OTHER] = BUDGET_UNKNOWN,
    };
    return budget_kind_colour(likenesses[part]);
}

char *run_describe_workers(const RunSummary *run)
{
    guint threads = run_threads_per_rank(run);
    if (run->ranks == 0)
        return g_strdup_printf(ngettext("%u worker", "%u workers", threads), threads);
    if (run->workers == run->ranks)
        return g_strdup_printf(ngettext("%u rank", "%u ranks", run->ranks), run->ranks);
    if (run->workers != run->ranks * threads)
        return g_strdup_printf(
            ngettext("%u threads in %u rank", "%u threads in %u ranks", run->ranks), run->workers,
            run->ranks);
    return g_strdup_printf(ngettext("%u rank of %u threads", "%u ranks of %u threads", run->ranks),
                           run->ranks, threads);
}
