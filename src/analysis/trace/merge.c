#include "analysis/trace/merge.h"

#include <math.h>

static gboolean is_before(MergeHead first, MergeHead second)
{
    return first.time < second.time || (first.time == second.time && first.source < second.source);
}

Merge *merge_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(MergeHead));
}

void merge_add(Merge *merge, guint32 source, double time)
{
    MergeHead head = {time, source};
    guint position = merge->len;
    g_array_append_val(merge, head);

    MergeHead *heads = (MergeHead *)merge->data;
    for (; position > 0 && is_before(head, heads[(position - 1) / 2]);
         position = (position - 1) / 2)
        heads[position] = heads[(position - 1) / 2];
    heads[position] = head;
}

gboolean merge_peek(const Merge *merge, MergeHead *head)
{
    *head = merge->len > 0 ? g_array_index(merge, MergeHead, 0) : (MergeHead){INFINITY};
    return head->time < INFINITY;
}

void merge_advance(Merge *merge, double time)
{
    MergeHead *heads = (MergeHead *)merge->data;
    MergeHead head = {time, heads[0].source};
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
