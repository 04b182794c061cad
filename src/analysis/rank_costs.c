#include "analysis/rank_costs.h"

#include "model/order.h"

#include <math.h>

typedef struct {
    const ItemMap *map;
    const guint32 *item_of_recorded; /* One look-up for each sample, where the map takes two. */
    GArray *items;
    guint64 *weights;
    gboolean *is_listed;
} Sums;

static void list_item(Sums *sums, guint32 item)
{
    const guint32 *parents = sums->map->parent_of_item;

    for (; item != NO_ID && !sums->is_listed[item];
         item = parents != NULL ? parents[item] : NO_ID) {
        sums->is_listed[item] = TRUE;
        g_array_append_val(sums->items, item);
    }
}

static void add_cost(StackId stack, Cost cost, gpointer data)
{
    Sums *sums = data;
    guint32 item = sums->item_of_recorded[stack];

    if (item != NO_ID) {
        list_item(sums, item);
        sums->weights[item] += cost.weight;
    }
}

static int compare_downwards(gconstpointer first, gconstpointer second)
{
    return ORDER_DESCENDING(*(const guint32 *)first, *(const guint32 *)second);
}

static void finish_sums(Sums *sums)
{
    const guint32 *parents = sums->map->parent_of_item;
    if (parents != NULL)
        g_array_sort(sums->items, compare_downwards);

    for (guint i = 0; i < sums->items->len; i++) {
        guint32 item = g_array_index(sums->items, guint32, i);
        sums->weights[item] = cost_not_negative((Cost){sums->weights[item]}).weight;
        if (parents != NULL && parents[item] != NO_ID)
            sums->weights[parents[item]] += sums->weights[item];
    }
}

static void clear_sums(Sums *sums)
{
    for (guint i = 0; i < sums->items->len; i++) {
        sums->weights[g_array_index(sums->items, guint32, i)] = 0;
        sums->is_listed[g_array_index(sums->items, guint32, i)] = FALSE;
    }
    g_array_set_size(sums->items, 0);
}

/* The processes are in the order of their ranks. */
static guint end_of_rank(const Analysis *analysis, guint first)
{
    guint end = first + 1;
    while (end < analysis->processes->len &&
           analysis_process(analysis, end)->rank == analysis_process(analysis, first)->rank)
        end++;
    return end;
}

static guint32 *map_recorded_stacks(const Code *code, const ItemMap *map)
{
    guint32 *items = g_new(guint32, code->stacks->len + 1);
    for (StackId id = 0; id < code->stacks->len; id++) {
        StackId shown = map->costs->shown_stacks[id];
        items[id] = shown != NO_ID ? map->item_of_stack[shown] : NO_ID;
    }
    return items;
}

void rank_costs_visit(const Analysis *analysis, const ItemMap *map, RankVisitor visit,
                      gpointer data)
{
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autofree guint64 *weights = g_new0(guint64, map->item_count + 1);
    g_autofree gboolean *is_listed = g_new0(gboolean, map->item_count + 1);
    g_autofree guint32 *item_of_recorded = map_recorded_stacks(analysis->code, map);
    Sums sums = {map, item_of_recorded, items, weights, is_listed};

    for (guint first = 0, end = 0; first < analysis->processes->len; first = end) {
        int rank = analysis_process(analysis, first)->rank;
        end = end_of_rank(analysis, first);
        if (rank == NO_RANK)
            continue;

        for (guint i = first; i < end; i++)
            costs_visit(analysis->profile, analysis_process(analysis, i), analysis->filter,
                        map->event, add_cost, &sums);
        finish_sums(&sums);
        visit(&(RankCosts){rank, first, end - first, items, weights}, data);
        clear_sums(&sums);
    }
}

guint rank_costs_count_ranks(const Analysis *analysis)
{
    guint count = 0;
    for (guint first = 0; first < analysis->processes->len; first = end_of_rank(analysis, first))
        count += analysis_process(analysis, first)->rank != NO_RANK;
    return count;
}

typedef struct {
    Spread *spreads;
    guint *rank_counts; /* By item: how many ranks have any cost there. */
} Spreading;

static void add_rank(const RankCosts *rank, gpointer data)
{
    Spreading *spreading = data;

    for (guint i = 0; i < rank->items->len; i++) {
        guint32 item = g_array_index(rank->items, guint32, i);
        double weight = (double)rank->weights[item];
        Spread *spread = &spreading->spreads[item];

        spread->mean += weight;
        spread->most = fmax(spread->most, weight);
        spread->least = spreading->rank_counts[item]++ == 0 ? weight : fmin(spread->least, weight);
    }
}

Spread *rank_costs_spread(const Analysis *analysis, const ItemMap *map)
{
    guint rank_count = rank_costs_count_ranks(analysis);
    if (rank_count < 2 || map->event == NO_ID)
        return NULL;

    g_autofree guint *rank_counts = g_new0(guint, map->item_count + 1);
    Spreading spreading = {g_new0(Spread, map->item_count + 1), rank_counts};
    rank_costs_visit(analysis, map, add_rank, &spreading);

    double steps = profile_event(analysis->profile, map->event)->steps_per_unit;
    for (guint item = 0; item < map->item_count; item++) {
        Spread *spread = &spreading.spreads[item];
        spread->mean /= steps * rank_count;
        spread->least = rank_counts[item] == rank_count ? spread->least / steps : 0;
        spread->most /= steps;
    }
    return spreading.spreads;
}
