#include "features/messages/analysis/grid.h"

#include "model/order.h"

static int compare_addresses(gconstpointer first, gconstpointer second)
{
    return ORDER_ASCENDING(*(const Address *)first, *(const Address *)second);
}

static void add_once(GArray *addresses, IdMap *seen, Address address)
{
    if (id_map_get(seen, (guint32)address) == NO_ID) {
        id_map_set(seen, (guint32)address, 0);
        g_array_append_val(addresses, address);
    }
}

/* Those that are kept, and whomever they talk to. */
static GArray *list_addresses(const Tally *tally)
{
    GArray *addresses = g_array_new(FALSE, FALSE, sizeof(Address));
    g_autoptr(IdMap) seen = id_map_new();

    for (guint row = 0; row < tally->lanes->len; row++)
        add_once(addresses, seen, tally_lane(tally, row)->address);
    for (guint i = 0; i < tally->pairs->len; i++) {
        add_once(addresses, seen, tally_pair(tally, i)->from);
        add_once(addresses, seen, tally_pair(tally, i)->to);
    }
    g_array_sort(addresses, compare_addresses);
    return addresses;
}

double pair_value(const Pair *pair, Measure measure)
{
    if (measure == MEASURE_WAITING)
        return pair->waiting;
    return measure == MEASURE_BYTES ? pair->received.bytes : (double)pair->received.count;
}

guint32 grid_position_of(const Grid *grid, Address address)
{
    guint index = 0;
    if (!g_array_binary_search(grid->addresses, &address, compare_addresses, &index))
        return NO_ID;
    return index / grid->addresses_per_cell;
}

Grid *grid_new(const Tally *tally, Measure measure)
{
    Grid *grid = g_new0(Grid, 1);
    grid->addresses = list_addresses(tally);
    grid->addresses_per_cell = (grid->addresses->len - 1) / GRID_MOST_CELLS + 1;
    grid->side = (grid->addresses->len - 1) / grid->addresses_per_cell + 1;
    grid->cells = g_new(GridCell, grid->side * grid->side);
    for (guint i = 0; i < grid->side * grid->side; i++)
        grid->cells[i] = (GridCell){0, NO_ID};

    for (guint i = 0; i < tally->pairs->len; i++) {
        const Pair *pair = tally_pair(tally, i);
        GridCell *cell =
            grid_cell(grid, grid_position_of(grid, pair->from), grid_position_of(grid, pair->to));
        double value = pair_value(pair, measure);
        if (cell->pair == NO_ID || value > pair_value(tally_pair(tally, cell->pair), measure))
            cell->pair = i;
        cell->pair_count++;
        cell->value += value;
        grid->largest = MAX(grid->largest, cell->value);
    }
    return grid;
}

void grid_free(Grid *grid)
{
    g_array_unref(grid->addresses);
    g_free(grid->cells);
    g_free(grid);
}
