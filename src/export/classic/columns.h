/* Self cost by line, in the columns of the original cprof: one for each process and metric, and the
 * least, the most and the sum over the processes of a metric. */
#pragma once

#include "query/costs.h"

typedef enum {
    COLUMN_OF_PROCESS,
    COLUMN_OF_LEAST,
    COLUMN_OF_MOST,
    COLUMN_OF_SUM,
} ColumnRole;

typedef struct {
    const Metric *metric;
    ColumnRole role;
    const Process *process; /* NULL unless it is of one. */
    Cost total;
    guint64 out_of_range;
    guint64 overflows;
    Cost *by_line; /* NULL if the column is not shown. */
} CostColumn;

typedef struct {
    GArray *lines; /* The distinct Sites where an instruction was innermost. */
    GArray *all;   /* CostColumns. */
    GPtrArray *shown;
} Columns;

/* A metric with `aggregate_from` processes or more shows only their least, most and sum; one with
 * fewer shows only the processes. */
Columns *columns_new(const Query *query, guint aggregate_from);
void columns_free(Columns *columns);

static inline const CostColumn *columns_shown(const Columns *columns, guint index)
{
    return g_ptr_array_index(columns->shown, index);
}

typedef enum {
    GROUP_BY_FILE,
    GROUP_BY_FUNCTION,
    GROUP_BY_LINE,
} Grouping;

typedef struct {
    Site site;   /* Of the first line in it. */
    Cost *costs; /* By shown column. */
} ColumnRow;

/* An array of ColumnRows, sorted on the last column, largest first. */
GArray *columns_group(const Columns *columns, const Code *code, Grouping grouping);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Columns, columns_free)
