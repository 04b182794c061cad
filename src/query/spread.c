#include "query/spread.h"

typedef struct {
    double amount;    /* Of the current rank. */
    guint last_rank;  /* The latest that had any, counted from 1. */
    guint rank_count; /* Of the finished ranks that had any. */
    Spread spread;    /* Its mean is still the sum. */
} Item;

struct Spreader {
    Item *items;
    guint item_count;
    guint32 *touched; /* The items that the current rank has. */
    guint touched_count;
    guint rank_count;
};

/* The processes are in the order of their ranks. */
gboolean rank_group_next(const Query *query, RankGroup *group)
{
    while (group->end < query->processes->len) {
        *group = (RankGroup){query_process(query, group->end)->rank, group->end, group->end};
        gboolean lacks_samples = FALSE;

        while (group->end < query->processes->len &&
               query_process(query, group->end)->rank == group->rank)
            lacks_samples |= query_process(query, group->end++)->lacks_samples;
        if (group->rank != NO_RANK && !lacks_samples)
            return TRUE;
    }
    return FALSE;
}

guint rank_group_count(const Query *query)
{
    guint count = 0;
    for (RankGroup group = {0}; rank_group_next(query, &group);)
        count++;
    return count;
}

Spreader *spreader_new(guint item_count)
{
    Spreader *spreader = g_new(Spreader, 1);
    *spreader = (Spreader){g_new0(Item, item_count), item_count, g_new(guint32, item_count)};
    return spreader;
}

void spreader_add(Spreader *spreader, guint32 item, double amount)
{
    Item *entry = &spreader->items[item];
    if (entry->last_rank <= spreader->rank_count) {
        entry->last_rank = spreader->rank_count + 1;
        spreader->touched[spreader->touched_count++] = item;
    }
    entry->amount += amount;
}

void spreader_end_rank(Spreader *spreader)
{
    for (guint i = 0; i < spreader->touched_count; i++) {
        Item *item = &spreader->items[spreader->touched[i]];
        Spread *spread = &item->spread;

        spread->mean += item->amount;
        spread->most = MAX(spread->most, item->amount);
        spread->least = item->rank_count == 0 ? item->amount : MIN(spread->least, item->amount);
        item->rank_count++;
        item->amount = 0;
    }
    spreader->touched_count = 0;
    spreader->rank_count++;
}

Spread *spreader_finish(Spreader *spreader)
{
    Spread *spreads = g_new(Spread, spreader->item_count + 1);

    for (guint i = 0; i < spreader->item_count; i++) {
        spreads[i] = spreader->items[i].spread;
        spreads[i].mean /= spreader->rank_count;
        if (spreader->items[i].rank_count < spreader->rank_count)
            spreads[i].least = 0;
    }
    g_free(spreader->items);
    g_free(spreader->touched);
    g_free(spreader);
    return spreads;
}

Spread *spread_processes(const Query *query, guint item_count, ProcessAmounts add_process,
                         gconstpointer data)
{
    if (rank_group_count(query) < 2)
        return NULL;

    Spreader *spreader = spreader_new(item_count);
    for (RankGroup group = {0}; rank_group_next(query, &group);) {
        for (guint position = group.first; position < group.end; position++)
            add_process(spreader, query, position, data);
        spreader_end_rank(spreader);
    }
    return spreader_finish(spreader);
}
