/* How cells read, and the cells that many tables share. */
#pragma once

#include "present/tables/table.h"

#include <math.h>

enum {
    /* Deeper rows are indented no further, and say their depth instead. */
    CELL_DEEPEST_INDENT = 24,
};

/* For people: with a unit, in the user's locale, and at most `longest` characters long. */
char *cell_format(const Table *table, const Column *column, ItemId item, guint longest);

/* For scripts: whole, and the same in every locale. NULL for an empty cell, or a plain number. */
char *cell_format_for_scripts(const Table *table, const Column *column, ItemId item);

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
    return cell_number(query_amount(table->query, cost));
}

static inline Cell cell_share(const Table *table, Cost cost)
{
    return cell_number(query_share(table->query, cost));
}

/* For a column of calls, in a table that may be of samples instead. */
static inline Cell cell_calls(const Table *table, Cost self)
{
    return cell_number(metric_counts_calls(table->query->metric) ? (double)self.hits : NAN);
}

/* Empty unless `is_known`. */
static inline Cell cell_number_if(gboolean is_known, double number)
{
    return cell_number(is_known ? number : NAN);
}

/* A process that is known only by its file has none. */
static inline Cell cell_of_pid(const Process *process)
{
    return cell_number_if(process->only_file == NULL, (gint32)process->key.pid);
}

static inline Cell cell_of_rank(const Process *process)
{
    return cell_number_if(process->rank != NO_RANK, process->rank);
}
