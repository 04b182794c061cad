#include "model/time_merge.h"

#include <math.h>

static gboolean is_before(TimeMergeHead first, TimeMergeHead second)
{
    return first.time < second.time || (first.time == second.time && first.source < second.source);
}

TimeMerge *time_merge_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(TimeMergeHead));
}

void time_merge_add(TimeMerge *merge, guint32 source, double time)
{
    TimeMergeHead head = {time, source};
    guint position = merge->len;
    g_array_append_val(merge, head);

    TimeMergeHead *heads = (TimeMergeHead *)merge->data;
    for (; position > 0 && is_before(head, heads[(position - 1) / 2]);
         position = (position - 1) / 2)
        heads[position] = heads[(position - 1) / 2];
    heads[position] = head;
}

gboolean time_merge_peek(const TimeMerge *merge, TimeMergeHead *head)
{
    *head = merge->len > 0 ? g_array_index(merge, TimeMergeHead, 0) : (TimeMergeHead){INFINITY};
    return head->time < INFINITY;
}

void time_merge_advance(TimeMerge *merge, double time)
{
    TimeMergeHead *heads = (TimeMergeHead *)merge->data;
    TimeMergeHead head = {time, heads[0].source};
    guint position = 0;

    for (guint child = 1; child < merge->len; child = 2 * position + 1) {
        if (child + 1 < merge->len && is_before(heads[child + 1], heads[child]))
            child++;
        if (!is_before(heads[child], head))
            break;
        heads[position] = heads[child];
        position = child;
    }
    heads[position] = head;
}
