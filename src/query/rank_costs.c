#include "query/rank_costs.h"

#include "query/cost_walk.h"

enum {
    BITS_IN_WORD = 64,
};

/* The current rank's. One more item than the map has takes what belongs to none, so that adding a
 * sample takes no branch. */
typedef struct {
    const guint32 *item_of_recorded;
    guint64 *weights;
    guint64 *marks; /* A bit for each item that has a cost. */
} Sums;

static guint32 *map_recorded_stacks(const Query *query, const ItemMap *map)
{
    const Costs *costs = query_costs(query);
    guint count = query->profile->code->stacks->len;
    guint32 *items = g_new(guint32, count + 1);

    for (StackId id = 0; id < count; id++) {
        StackId shown = query->shown_stacks[id];
        gboolean has_cost = shown != NO_ID && !cost_is_nothing(costs->by_stack[shown]);
        guint32 item = has_cost ? map->item_of(query, shown, map->data) : NO_ID;
        items[id] = item != NO_ID ? item : map->item_count;
    }
    return items;
}

static inline void add_to_item(const Sums *sums, guint32 item, guint64 weight)
{
    sums->weights[item] += weight;
    sums->marks[item / BITS_IN_WORD] |= G_GUINT64_CONSTANT(1) << item % BITS_IN_WORD;
}

static inline void add_cost(StackId stack, Cost cost, gpointer data)
{
    const Sums *sums = data;
    add_to_item(sums, sums->item_of_recorded[stack], cost.weight);
}

/* From the last item to the first, so that children come before their parents. Clears the marks,
 * and returns the number of items. */
static guint list_items(const Sums *sums, const ItemMap *map, guint32 *items)
{
    guint count = 0;

    for (guint word = map->item_count / BITS_IN_WORD + 1; word-- > 0;) {
        while (sums->marks[word] != 0) {
            guint bit = BITS_IN_WORD - 1 - __builtin_clzll(sums->marks[word]);
            guint32 item = word * BITS_IN_WORD + bit;
            sums->marks[word] ^= G_GUINT64_CONSTANT(1) << bit;
            if (item == map->item_count)
                continue;

            items[count++] = item;
            sums->weights[item] = cost_not_negative((Cost){sums->weights[item]}).weight;
            if (map->parent_of_item != NULL && map->parent_of_item[item] != NO_ID)
                add_to_item(sums, map->parent_of_item[item], sums->weights[item]);
        }
    }
    return count;
}

void rank_costs_visit(const Query *query, const ItemMap *map, RankVisitor visit, gpointer data)
{
    g_autofree guint32 *item_of_recorded = map_recorded_stacks(query, map);
    g_autofree guint64 *weights = g_new0(guint64, map->item_count + 1);
    g_autofree guint64 *marks = g_new0(guint64, map->item_count / BITS_IN_WORD + 1);
    g_autofree guint32 *items = g_new(guint32, map->item_count + 1);
    Sums sums = {item_of_recorded, weights, marks};

    for (RankGroup group = {0}; rank_group_next(query, &group);) {
        for (guint position = group.first; position < group.end; position++)
            cost_walk(query, query_process(query, position), add_cost, &sums);

        guint count = list_items(&sums, map, items);
        visit(&(RankCosts){group, items, count, weights}, data);
        for (guint i = 0; i < count; i++)
            weights[items[i]] = 0;
    }
}

typedef struct {
    Spreader *spreader;
    const guint32 *row_of_item; /* NULL if each item is a row. */
    double steps_per_unit;
} Spreading;

static void add_rank(const RankCosts *rank, gpointer data)
{
    const Spreading *spreading = data;

    for (guint i = 0; i < rank->count; i++) {
        guint32 item = rank->items[i];
        guint32 row = spreading->row_of_item != NULL ? spreading->row_of_item[item] : item;
        if (row != NO_ID)
            spreader_add(spreading->spreader, row,
                         (double)rank->weights[item] / spreading->steps_per_unit);
    }
    spreader_end_rank(spreading->spreader);
}

static Spread *spread_rows(const Query *query, const ItemMap *map, const guint32 *row_of_item,
                           guint row_count)
{
    if (query->metric == NULL || rank_group_count(query) < 2)
        return NULL;

    Spreading spreading = {spreader_new(row_count), row_of_item, query->metric->steps_per_unit};
    rank_costs_visit(query, map, add_rank, &spreading);
    return spreader_finish(spreading.spreader);
}

Spread *rank_costs_spread(const Query *query, const ItemMap *map)
{
    return spread_rows(query, map, NULL, map->item_count);
}

static guint32 node_of_stack(const Query *query, StackId stack, gconstpointer unused)
{
    return call_tree_node_of_stack(query_tree(query), stack);
}

Spread *rank_costs_spread_totals(const Query *query, const guint32 *row_of_node, guint row_count)
{
    g_autofree NodeId *parents = call_tree_list_parents(query_tree(query));
    ItemMap map = {call_tree_node_count(query_tree(query)), node_of_stack,
                   .parent_of_item = parents};
    return spread_rows(query, &map, row_of_node, row_count);
}
