#include "query/filter.h"

#include <glib/gi18n.h>
#include <math.h>

Filter *filter_new(void)
{
    Filter *filter = g_new0(Filter, 1);
    filter->ranks = g_array_new(FALSE, FALSE, sizeof(NumberRange));
    filter->pids = g_array_new(FALSE, FALSE, sizeof(NumberRange));
    filter->threads = g_array_new(FALSE, FALSE, sizeof(NumberRange));
    filter->to = INFINITY;
    return filter;
}

Filter *filter_copy(const Filter *filter)
{
    Filter *copy = g_memdup2(filter, sizeof *filter);
    copy->metric = g_strdup(filter->metric);
    copy->within = g_strdup(filter->within);
    copy->included = g_strdup(filter->included);
    copy->excluded = g_strdup(filter->excluded);
    copy->ranks = g_array_copy(filter->ranks);
    copy->pids = g_array_copy(filter->pids);
    copy->threads = g_array_copy(filter->threads);
    return copy;
}

void filter_free(Filter *filter)
{
    g_free(filter->metric);
    g_free(filter->within);
    g_free(filter->included);
    g_free(filter->excluded);
    g_array_unref(filter->ranks);
    g_array_unref(filter->pids);
    g_array_unref(filter->threads);
    g_free(filter);
}

static gboolean keeps(const GArray *ranges, gint64 number)
{
    for (guint i = 0; i < ranges->len; i++) {
        const NumberRange *range = &g_array_index(ranges, NumberRange, i);
        if (number >= range->first && number <= range->last)
            return TRUE;
    }
    return ranges->len == 0;
}

gboolean filter_keeps_thread(const Filter *filter, const Thread *thread)
{
    return keeps(filter->threads, thread->tid);
}

static gboolean keeps_any_thread(const Filter *filter, const Process *process)
{
    for (guint i = 0; i < process->threads->len; i++) {
        if (filter_keeps_thread(filter, g_ptr_array_index(process->threads, i)))
            return TRUE;
    }
    return filter->threads->len == 0;
}

gboolean filter_keeps_process(const Filter *filter, const Process *process)
{
    return keeps(filter->ranks, process->rank) && keeps(filter->pids, process->key.pid) &&
           keeps_any_thread(filter, process);
}

gboolean filter_keeps_tally(const Filter *filter, const Process *process, double time)
{
    return process->start + time >= filter->from && process->start + time <= filter->to;
}

gboolean filter_limits_time(const Filter *filter)
{
    return filter->from > 0 || isfinite(filter->to);
}

gboolean filter_has_patterns(const Filter *filter)
{
    return filter->included != NULL || filter->excluded != NULL;
}

gboolean filter_hides_routines(const Filter *filter)
{
    return filter_has_patterns(filter) || filter->only_own_code;
}

gboolean filter_rewrites_alike(const Filter *first, const Filter *second)
{
    return g_strcmp0(first->within, second->within) == 0 &&
           g_strcmp0(first->included, second->included) == 0 &&
           g_strcmp0(first->excluded, second->excluded) == 0 &&
           first->shows_runtime == second->shows_runtime &&
           first->only_own_code == second->only_own_code;
}

gboolean filter_names_function(const Filter *filter, const Function *function)
{
    return filter->within != NULL && function_is_named(function, filter->within);
}

static char *list_ranges(const GArray *ranges)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < ranges->len; i++) {
        const NumberRange *range = &g_array_index(ranges, NumberRange, i);
        g_string_append_printf(text, i > 0 ? ",%u" : "%u", range->first);
        if (range->last != range->first)
            g_string_append_printf(text, "-%u", range->last);
    }
    return g_string_free(text, FALSE);
}

static void describe_ranges(GPtrArray *parts, const char *noun, const GArray *ranges)
{
    g_autofree char *list = list_ranges(ranges);
    if (ranges->len > 0)
        g_ptr_array_add(parts, g_strdup_printf("%s %s", noun, list));
}

static void describe_names(GPtrArray *parts, const char *word, const char *names)
{
    if (names == NULL)
        return;
    g_autofree char *printable = text_make_printable(names);
    g_ptr_array_add(parts, g_strdup_printf("%s %s", word, printable));
}

char *filter_describe(const Filter *filter)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);

    describe_ranges(parts, _("rank"), filter->ranks);
    describe_ranges(parts, _("pid"), filter->pids);
    describe_ranges(parts, _("thread"), filter->threads);
    if (filter_limits_time(filter))
        g_ptr_array_add(parts, unit_format_time_range(filter->from, filter->to));
    describe_names(parts, _("within"), filter->within);
    if (filter->only_own_code)
        g_ptr_array_add(parts, g_strdup(_("own code only")));
    describe_names(parts, _("only"), filter->included);
    describe_names(parts, _("without"), filter->excluded);

    g_ptr_array_add(parts, NULL);
    return parts->len > 1 ? g_strjoinv("; ", (char **)parts->pdata) : NULL;
}
