/* How cells read, and the cells that many tables share. */
#pragma once

#include "tables/table.h"

enum {
    /* Deeper rows are indented no further, and say their depth instead. */
    CELL_DEEPEST_INDENT = 24,
};

/* Text is aligned left, and everything else right. */
gboolean column_is_text(const Column *column);
gboolean cell_is_empty(const Column *column, Cell cell);

/* For people: with a unit, in the user's locale, and at most `longest` characters long. */
char *cell_format(const Table *table, const Column *column, ItemId item, guint longest);

/* For any table that has a `function`. */
Cell cell_of_function_name(const Table *table, ItemId item);
Cell cell_of_module_name(const Table *table, ItemId item);

static inline Cell cell_text(const char *text)
{
    return (Cell){.text = text};
}

static inline Cell cell_number(double number)
{
    return (Cell){.number = number};
}

static inline Cell cell_amount(const Table *table, Cost cost)
{
    return cell_number(analysis_amount(table->analysis, cost));
}

static inline Cell cell_share(const Table *table, Cost cost)
{
    return cell_number(analysis_share(table->analysis, cost));
}
