#include "present/tables/zeros.h"

#include <math.h>

static gboolean is_measure(const Column *column)
{
    switch (column->kind) {
    case CELL_COUNT:
    case CELL_AMOUNT:
    case CELL_SECONDS:
    case CELL_BYTES:
    case CELL_BYTES_PER_SECOND:
    case CELL_SHARE:
    case CELL_FACTOR:
        return !(column->flags & COLUMN_NAMES_ROW);
    default:
        return FALSE;
    }
}

static gboolean is_something(double number)
{
    return !isnan(number) && number != 0;
}

static ItemId item_at(const Table *table, guint index)
{
    return g_array_index(table->all_items, ItemId, index);
}

static gboolean column_is_all_zero(const Table *table, const Column *column)
{
    for (guint i = 0; i < table->all_items->len; i++) {
        if (is_something(column->cell(table, item_at(table, i)).number))
            return FALSE;
    }
    return TRUE;
}

/* A row of which nothing was measured is another matter: it says that the thing exists. */
static gboolean row_is_all_zero(const Table *table, ItemId item)
{
    gboolean has_zero = FALSE;

    for (guint i = 0; i < table->columns->len; i++) {
        const Column *column = table_column(table, i);
        double number = is_measure(column) ? column->cell(table, item).number : NAN;
        if (is_something(number))
            return FALSE;
        has_zero |= number == 0;
    }
    return has_zero;
}

/* In a listing or an outline, a row gives its meaning to those around it. */
static gboolean has_independent_rows(const Table *table)
{
    for (guint i = 0; i < table->columns->len; i++) {
        if (table_column(table, i)->kind == CELL_CODE)
            return FALSE;
    }
    return table->kind->depth == NULL && table->kind->heat == NULL;
}

static void leave_out_rows(Table *table)
{
    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(ItemId));
    for (guint i = 0; i < table->all_items->len; i++) {
        ItemId item = item_at(table, i);
        gboolean is_negligible =
            table->kind->is_negligible != NULL && table->kind->is_negligible(table, item);
        if (!is_negligible && !row_is_all_zero(table, item))
            g_array_append_val(kept, item);
    }
    if (kept->len == 0 || kept->len == table->all_items->len)
        return;

    g_array_set_size(table->all_items, 0);
    g_array_append_vals(table->all_items, kept->data, kept->len);
    table_refresh(table);
}

void zeros_leave_out(Table *table)
{
    /* A tree has more rows than it shows. */
    if (table->kind->branch != NULL || table->all_items->len == 0)
        return;
    if (has_independent_rows(table))
        leave_out_rows(table);

    for (guint i = table->columns->len; i-- > 1;) {
        const Column *column = table_column(table, i);
        if (is_measure(column) && !column_is_essential(column) && column != table->sort_column &&
            column_is_all_zero(table, column))
            g_ptr_array_remove_index(table->columns, i);
    }
}
