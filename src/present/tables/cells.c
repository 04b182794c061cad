#include "present/tables/cells.h"

#include <math.h>

enum {
    FACTOR_DIGITS = 3,
    MOST_DECIMALS = 9,
};

static char *format_factor(double number)
{
    /* 0.9995 is rounded to 1.00, which has one more. */
    int digits_before_point =
        number != 0 && isfinite(number) ? (int)floor(log10(fabs(number) / 0.9995)) + 1 : 1;
    return g_strdup_printf("%'.*f", CLAMP(FACTOR_DIGITS - digits_before_point, 0, MOST_DECIMALS),
                           number);
}

static char *format_whole(const Table *table, CellKind kind, Cell cell)
{
    switch (kind) {
    case CELL_TEXT:
    case CELL_WORD:
    case CELL_CODE:
        return g_strdup(cell.text);
    case CELL_SOURCE:
        return g_strdup_printf("%s:%.0f", text_base_name(cell.text), cell.number);
    case CELL_ADDRESS:
        return g_strdup_printf("0x%" G_GINT64_MODIFIER "x", (guint64)fmin(cell.number, 0x1p63));
    case CELL_IDENTIFIER:
        return g_strdup_printf("%.0f", cell.number);
    case CELL_AMOUNT:
        return unit_format(query_unit(table->query), cell.number);
    case CELL_SECONDS:
        return unit_format(UNIT_SECONDS, cell.number);
    case CELL_MOMENT:
        return g_strdup_printf("%.6f s", cell.number);
    case CELL_BYTES:
        return unit_format(UNIT_BYTES, cell.number);
    case CELL_BYTES_PER_SECOND:
        return unit_format(UNIT_BYTES_PER_SECOND, cell.number);
    case CELL_SHARE:
        return unit_format(UNIT_SHARE, cell.number);
    case CELL_FACTOR:
        return format_factor(cell.number);
    default:
        return unit_format(UNIT_COUNT, round(cell.number));
    }
}

char *cell_format(const Table *table, const Column *column, ItemId item, guint longest)
{
    Cell cell = column->cell(table, item);
    if (cell_is_empty(column, cell))
        return g_strdup("");

    if (column->flags & COLUMN_IS_SIGNED) {
        g_autofree char *size = format_whole(table, column->kind, cell_number(fabs(cell.number)));
        return g_strconcat(cell.number > 0 ? "+" : "", cell.number < 0 ? "-" : "", size, NULL);
    }

    g_autofree char *whole = format_whole(table, column->kind, cell);
    g_autofree char *text = text_shorten(whole, longest);
    guint depth = column->flags & COLUMN_NAMES_ROW ? table_depth(table, item) : 0;
    if (depth > CELL_DEEPEST_INDENT)
        return g_strdup_printf("[%u] %s", depth, text);
    return g_steal_pointer(&text);
}

char *cell_format_for_scripts(const Table *table, const Column *column, ItemId item)
{
    if (!column_is_text(column) && column->kind != CELL_ADDRESS)
        return NULL;

    Cell cell = column->cell(table, item);
    if (cell_is_empty(column, cell))
        return NULL;
    return column->kind == CELL_SOURCE ? g_strdup_printf("%s:%.0f", cell.text, cell.number)
                                       : format_whole(table, column->kind, cell);
}

static const Function *function_of(const Table *table, ItemId item)
{
    return code_function(table->query->code, table_function(table, item));
}

Cell cell_of_function_name(const Table *table, ItemId item)
{
    return cell_text(function_of(table, item)->name);
}

Cell cell_of_module_name(const Table *table, ItemId item)
{
    return cell_text(code_module(table->query->code, function_of(table, item)->module)->name);
}
