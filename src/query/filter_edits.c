#include "query/filter_edits.h"

#include "model/order.h"

#include <math.h>

static gboolean ranges_equal(const GArray *first, const GArray *second)
{
    return first->len == second->len &&
           (first->len == 0 ||
            memcmp(first->data, second->data, first->len * sizeof(NumberRange)) == 0);
}

gboolean filter_equals(const Filter *first, const Filter *second)
{
    return g_strcmp0(first->metric, second->metric) == 0 && filter_rewrites_alike(first, second) &&
           first->from == second->from && first->to == second->to &&
           ranges_equal(first->ranks, second->ranks) && ranges_equal(first->pids, second->pids) &&
           ranges_equal(first->threads, second->threads);
}

gboolean filter_limits_processes(const Filter *filter)
{
    return filter->ranks->len > 0 || filter->pids->len > 0 || filter->threads->len > 0;
}

void filter_clear(Filter *filter, FilterParts parts)
{
    if (parts & FILTER_PART_TIME) {
        filter->from = 0;
        filter->to = INFINITY;
    }
    if (parts & FILTER_PART_PROCESSES) {
        g_array_set_size(filter->ranks, 0);
        g_array_set_size(filter->pids, 0);
        g_array_set_size(filter->threads, 0);
    }
    if (parts & FILTER_PART_ROUTINE)
        g_clear_pointer(&filter->within, g_free);
    if (parts & FILTER_PART_OWN_CODE)
        filter->only_own_code = FALSE;
    if (parts & FILTER_PART_PATTERNS) {
        g_clear_pointer(&filter->included, g_free);
        g_clear_pointer(&filter->excluded, g_free);
    }
}

void filter_exclude(Filter *filter, const char *name)
{
    /* A pattern has no way to quote these, so any one character stands for each. */
    g_autofree char *pattern = g_strdelimit(g_strdup(name), ",;*", '?');
    g_autofree char *before = g_steal_pointer(&filter->excluded);
    filter->excluded = before != NULL ? g_strjoin(",", before, pattern, NULL) : g_strdup(pattern);
}

static void add_number(GArray *ranges, guint32 number)
{
    g_array_append_vals(ranges, &(NumberRange){number, number}, 1);
}

static int compare_ranges(gconstpointer first, gconstpointer second)
{
    return ORDER_ASCENDING(((const NumberRange *)first)->first,
                           ((const NumberRange *)second)->first);
}

static void join_neighbours(GArray *ranges)
{
    guint count = 0;
    g_array_sort(ranges, compare_ranges);

    for (guint i = 0; i < ranges->len; i++) {
        NumberRange next = g_array_index(ranges, NumberRange, i);
        if (count > 0 && next.first - g_array_index(ranges, NumberRange, count - 1).last <= 1)
            g_array_index(ranges, NumberRange, count - 1).last = next.last;
        else
            g_array_index(ranges, NumberRange, count++) = next;
    }
    g_array_set_size(ranges, count);
}

static void add_threads(Filter *filter, const FilterPick *pick)
{
    for (guint i = 0; i < pick->process->threads->len; i++) {
        const Thread *thread = g_ptr_array_index(pick->process->threads, i);
        if (pick->thread == NULL || pick->thread == thread)
            add_number(filter->threads, thread->tid);
    }
}

static guint count_kept(const Filter *filter, const Profile *profile)
{
    guint count = 0;
    for (guint i = 0; i < profile->processes->len; i++)
        count += filter_keeps_process(filter, profile_process(profile, i)) ? 1 : 0;
    return count;
}

static void drop_if_needless(Filter *filter, GArray **ranges, const Profile *profile)
{
    guint count = count_kept(filter, profile);
    GArray *dropped = *ranges;
    *ranges = g_array_new(FALSE, FALSE, sizeof(NumberRange));

    if (count_kept(filter, profile) > count)
        g_array_append_vals(*ranges, dropped->data, dropped->len);
    g_array_unref(dropped);
}

void filter_keep_picks(Filter *filter, const Profile *profile, const GArray *picks)
{
    gboolean has_threads = FALSE;
    gboolean all_have_ranks = TRUE;
    for (guint i = 0; i < picks->len; i++) {
        has_threads |= g_array_index(picks, FilterPick, i).thread != NULL;
        all_have_ranks &= g_array_index(picks, FilterPick, i).process->rank != NO_RANK;
    }

    filter_clear(filter, FILTER_PART_PROCESSES);
    for (guint i = 0; i < picks->len; i++) {
        const FilterPick *pick = &g_array_index(picks, FilterPick, i);
        add_number(filter->pids, pick->process->key.pid);
        if (all_have_ranks)
            add_number(filter->ranks, pick->process->rank);
        if (has_threads)
            add_threads(filter, pick);
    }

    join_neighbours(filter->pids);
    join_neighbours(filter->ranks);
    join_neighbours(filter->threads);
    drop_if_needless(filter, &filter->pids, profile);
    drop_if_needless(filter, &filter->ranks, profile);
}
