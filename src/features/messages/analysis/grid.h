/* The pairs of a tally as a square of cells. Of too many processes, neighbours share a cell. */
#pragma once

#include "features/messages/analysis/pending.h"

enum {
    GRID_MOST_CELLS = 128, /* On a side. */
};

typedef struct {
    double value;
    guint32 pair; /* Its largest, or NO_ID. */
    guint32 pair_count;
} GridCell;

typedef struct {
    GArray *addresses; /* In order. */
    guint addresses_per_cell;
    guint side;
    GridCell *cells;
    double largest;
} Grid;

Grid *grid_new(const Tally *tally, Measure measure);
void grid_free(Grid *grid);

double pair_value(const Pair *pair, Measure measure);

/* The row or column of an address, or NO_ID. */
guint32 grid_position_of(const Grid *grid, Address address);

static inline GridCell *grid_cell(const Grid *grid, guint sender, guint receiver)
{
    return &grid->cells[sender * grid->side + receiver];
}

static inline Address grid_first_address(const Grid *grid, guint position)
{
    return g_array_index(grid->addresses, Address, position * grid->addresses_per_cell);
}
