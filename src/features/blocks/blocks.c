#include "features/blocks/blocks.h"

#include "model/order.h"

#include <math.h>

static void add_tally(GArray *blocks, IdMap *positions, const BlockTally *tally)
{
    guint32 position = id_map_get(positions, GPOINTER_TO_SIZE(tally->name));
    if (position == NO_ID) {
        id_map_set(positions, GPOINTER_TO_SIZE(tally->name), blocks->len);
        g_array_append_vals(blocks, tally, 1);
        return;
    }

    BlockTally *sum = &g_array_index(blocks, BlockTally, position);
    sum->count += tally->count;
    sum->seconds += tally->seconds;
    sum->cpu_seconds += tally->cpu_seconds;
    sum->growth_bytes += tally->growth_bytes;
    sum->longest_seconds = fmax(sum->longest_seconds, tally->longest_seconds);
    sum->largest_growth_bytes = fmax(sum->largest_growth_bytes, tally->largest_growth_bytes);
}

static int compare_blocks(gconstpointer first, gconstpointer second)
{
    const BlockTally *a = first;
    const BlockTally *b = second;
    return a->seconds != b->seconds ? ORDER_DESCENDING(a->seconds, b->seconds)
                                    : strcmp(a->name, b->name);
}

static GArray *sum_blocks(const Query *query)
{
    GArray *blocks = g_array_new(FALSE, FALSE, sizeof(BlockTally));
    g_autoptr(IdMap) positions = id_map_new();

    for (guint i = 0; i < query->processes->len; i++) {
        const Process *process = query_process(query, i);
        for (guint j = 0; j < process->blocks->len; j++) {
            const BlockTally *tally = &g_array_index(process->blocks, BlockTally, j);
            if (filter_keeps_tally(query->filter, process, tally->time))
                add_tally(blocks, positions, tally);
        }
    }
    g_array_sort(blocks, compare_blocks);
    return blocks;
}

QUERY_DEFINE_CACHED(const GArray *, query_blocks, sum_blocks, g_array_unref)
