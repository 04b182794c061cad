#include "features/summary/quality_checks.h"

#include "features/summary/completeness.h"
#include "features/summary/threshold_check.h"
#include "query/costs.h"

#include <glib/gi18n.h>
#include <math.h>

#define TOLERATED_MISSING_SHARE 0.1
#define TOLERATED_MISSING_SECONDS 0.1
#define TOLERATED_TRUNCATED_SHARE 0.05

static void check_one_run(Profile *profile)
{
    g_autoptr(GHashTable) runs = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < profile->processes->len; i++)
        g_hash_table_add(runs, &profile_process(profile, i)->run_id);

    guint count = g_hash_table_size(runs);
    if (count > 1)
        profile_warn(profile, "mixed-runs",
                     ngettext("the files come from %u run, and were added together",
                              "the files come from %u different runs, and were added together",
                              count),
                     count);
}

static void check_nothing_lost(Profile *profile, const Metric *metric)
{
    guint lost = MIN(metric->lost, G_MAXUINT);
    if (lost > 0)
        profile_warn(profile, "lost-samples",
                     ngettext("%u sample was lost, since samples came faster than they were "
                              "written; record at a lower rate, or onto a local disk",
                              "%u samples were lost, since they came faster than they were "
                              "written; record at a lower rate, or onto a local disk",
                              lost),
                     lost);
}

static void check_against_kernel(Profile *profile, const Metric *metric, double sampled_seconds)
{
    double counted_seconds = 0;
    for (guint i = 0; i < profile->processes->len; i++) {
        const Process *process = profile_process(profile, i);
        if (process->is_partly_measured)
            return;
        if (process->has_capture && !process_has_other_metrics_only(process, metric))
            counted_seconds += process_cpu_seconds(process) - process->collector_seconds;
    }

    double missing = counted_seconds - sampled_seconds;
    if (missing <= fmax(TOLERATED_MISSING_SHARE * counted_seconds, TOLERATED_MISSING_SECONDS))
        return;

    g_autofree char *sampled = unit_format(UNIT_SECONDS, sampled_seconds);
    g_autofree char *counted = unit_format(UNIT_SECONDS, counted_seconds);
    profile_warn(
        profile, "unsampled-time",
        _("the samples cover %s of the %s of CPU time that the kernel counted; the rest went to "
          "starting processes and their libraries, or to threads that lived for only a few "
          "milliseconds or could not be sampled. The job view includes that time. To have it "
          "sampled too, record a case with fewer and longer processes and threads"),
        sampled, counted);
}

static void check_stacks_are_whole(Profile *profile, const Query *whole)
{
    const Code *code = whole->code;
    const Costs *costs = query_costs(whole);
    g_autofree gboolean *is_truncated = g_new(gboolean, code->stacks->len);
    guint64 truncated_hits = 0;

    for (StackId id = 0; id < code->stacks->len; id++) {
        const Stack *stack = code_stack(code, id);
        is_truncated[id] = stack->parent != NO_ID
                               ? is_truncated[stack->parent]
                               : code_marker_at(code, stack->frame) == MARKER_TRUNCATED;
        truncated_hits += is_truncated[id] ? costs->by_stack[id].hits : 0;
    }

    double share = (double)truncated_hits / (double)MAX(costs->total.hits, 1);
    if (share <= TOLERATED_TRUNCATED_SHARE || truncated_hits < 10)
        return;

    g_autofree char *percentage = unit_format(UNIT_SHARE, share);
    profile_warn(profile, "truncated-stacks",
                 _("%s of the call stacks are cut short, by code without unwind tables or by "
                   "their depth; self times are right, but the missing callers' totals are low"),
                 percentage);
}

static void check_programs_have_lines(Profile *profile, const Query *whole)
{
    const Code *code = whole->code;
    const Costs *costs = query_costs(whole);
    g_autofree guint64 *hits = g_new0(guint64, code->modules->len);
    for (FrameId id = 0; id < code->frames->len; id++)
        hits[code_frame(code, id)->module] += costs->by_frame[id].hits;

    for (ModuleId id = 0; id < code->modules->len; id++) {
        const Module *module = code_module(code, id);
        gboolean was_read = module->text.end > 0;
        gboolean matters = hits[id] * 5 > costs->total.hits && hits[id] >= 10;
        gboolean has_none = !module->has_line_numbers && module->debug_fault == DEBUG_FAULT_NONE;
        if (module->category == CATEGORY_PROGRAM && was_read && matters && has_none)
            profile_warn(profile, "no-debug-information",
                         _("%s has no debug information, so its source lines are unknown; compile "
                           "it with -g, or install its debug package"),
                         module->path);
    }
}

void quality_check(Profile *profile, const Query *whole)
{
    check_one_run(profile);
    completeness_check(profile);

    for (guint i = 0; i < profile->metrics->len; i++) {
        const Metric *metric = profile_metric(profile, i);
        check_nothing_lost(profile, metric);
        if (metric_means(metric, MEANING_CPU))
            check_against_kernel(profile, metric,
                                 (double)query_sum_metric(whole, metric).weight /
                                     metric->steps_per_unit);
        if (metric == whole->metric && metric_has_lines(metric)) {
            check_stacks_are_whole(profile, whole);
            check_programs_have_lines(profile, whole);
        }
    }
    threshold_check(profile, whole);
}
