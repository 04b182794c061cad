/* A table over a query. Its cells serve the window, text, CSV, JSON and PDF. */
#pragma once

#include "query/palette.h"
#include "query/spread.h"

typedef struct Table Table;

/* What a row is about: a function, a node or a process, as its table defines. */
typedef guint32 ItemId;

typedef enum {
    CELL_TEXT,
    CELL_WORD,   /* Text that is always short. */
    CELL_CODE,   /* Text in a font of fixed width. */
    CELL_SOURCE, /* `text` is a path, and `number` a line. */
    CELL_ADDRESS,
    CELL_IDENTIFIER, /* A pid or a rank. */
    CELL_COUNT,
    CELL_AMOUNT, /* In the unit of the chosen metric. */
    CELL_SECONDS,
    CELL_MOMENT, /* Seconds since the run started, to the microsecond. */
    CELL_BYTES,
    CELL_BYTES_PER_SECOND,
    CELL_SHARE,
    CELL_FACTOR, /* A plain number, to three significant digits. */

    /* Only for scripts. */
    CELL_FLAG,
    CELL_ROWS, /* A table within the row; see `inner_rows`. */
} CellKind;

/* Empty if `text` is NULL for the first four kinds, or `number` is NAN for the others. */
typedef struct {
    const char *text;
    double number;
} Cell;

typedef enum {
    COLUMN_NAMES_ROW =
        1 << 0, /* It carries the row's colour and indentation, and takes spare room. */
    COLUMN_HAS_BAR = 1 << 1, /* A share that is also drawn. */
    COLUMN_HIDES_IF_EMPTY = 1 << 2,
    COLUMN_IS_SIGNED = 1 << 3, /* A difference, which shows its plus too. */
    COLUMN_IS_OVER_RANKS = 1 << 4,
    COLUMN_IS_MINOR = 1 << 5,            /* The first to go where the window is too narrow. */
    COLUMN_IS_LAST_FOR_SCRIPTS = 1 << 6, /* It is newer than those that they count on. */
} ColumnFlags;

typedef struct {
    const char *key;   /* For scripts. */
    const char *title; /* Untranslated. */
    CellKind kind;
    ColumnFlags flags;
    Cell (*cell)(const Table *table, ItemId item);
} Column;

typedef enum {
    BRANCH_NONE,
    BRANCH_CLOSED,
    BRANCH_OPEN,
} Branch;

/* Only the name is required, and the columns or the fields. */
typedef struct {
    const char *name;      /* For scripts. */
    const Column *columns; /* Ended by one without a key. */
    FunctionId (*function)(const Table *table, ItemId item);
    ColourIndex (*colour)(const Table *table, ItemId item); /* By default its function's. */
    guint (*depth)(const Table *table, ItemId item);

    /* For trees, which keep their own order. */
    Branch (*branch)(const Table *table, ItemId item);
    void (*set_open)(Table *table, ItemId item, gboolean is_open);
    ItemId (*reveal)(Table *table, FunctionId function);

    GDestroyNotify free_source;

    /* How strongly to tint the row on paper, from 0 to 1. */
    double (*heat)(const Table *table, ItemId item);

    /* For a table that is one of the JSON's lists: its columns there, by the names that the schema
     * gives them. One that hides if empty is left out of a row where it is. */
    const Column *fields;
    Table *(*inner_rows)(const Table *table, ItemId item);

    /* For trees: the items that match, in closed branches too, and the opening of the way to one.
     */
    GArray *(*find)(const Table *table, const char *text);
    void (*open_way_to)(Table *table, ItemId item);

    /* For a row that tells people as little as one of zeros, and that only scripts get. */
    gboolean (*is_negligible)(const Table *table, ItemId item);
} TableKind;

struct Table {
    const TableKind *kind;
    const Query *query;
    gpointer source;
    Spread *spreads;    /* By item. NULL unless it is a table of sums over several ranks. */
    GPtrArray *columns; /* Those that are shown. */
    GArray *all_items;
    GArray *items; /* The rows, after searching and sorting. */

    const Column *sort_column; /* NULL for the table's own order. */
    gboolean sorts_descending;
    char *search;
};

typedef struct {
    const Column *column;
    gboolean is_descending;
    char *search;
} TableOrder;

/* Text is aligned left, and everything else right. */
gboolean column_is_text(const Column *column);

/* A table is of no use without it: the name, the bar, Self and Total. */
gboolean column_is_essential(const Column *column);

gboolean cell_is_empty(const Column *column, Cell cell);

/* Takes over `source` and `items`, an array of ItemId, and borrows the query. */
Table *table_new(const TableKind *kind, const Query *query, gpointer source, GArray *items);

/* Takes over `spreads` too, which may be NULL. */
Table *table_new_over_ranks(const TableKind *kind, const Query *query, gpointer source,
                            GArray *items, Spread *spreads);
void table_free(Table *table);

/* An array of the ids below `count`. */
GArray *table_items_up_to(guint count);

/* NULL if it has none with that key. */
const Column *table_find_column(const Table *table, const char *key);

/* For scripts, which count on them: also the empty ones, then those over the ranks, and last those
 * that depend on the run. In a tree, NULL stands for the depth. */
GPtrArray *table_list_all_columns(const Table *table);

/* Those that have any of the flags. */
void table_hide_columns(Table *table, ColumnFlags flags);

void table_sort(Table *table, const Column *column, gboolean descending);

/* Keeps the rows with `text` in any text column, whatever its case. NULL keeps all. A tree keeps
 * all its rows, and marks those whose name matches. */
void table_search(Table *table, const char *text);
gboolean table_marks(const Table *table, ItemId item);

/* The items that the search has found, in the order in which to step through them. */
GArray *table_list_matches(const Table *table);

/* The rows as they would be with that search and order. It changes nothing, and so may run on
 * another thread. */
GArray *table_arrange(const Table *table, const TableOrder *order);

/* Takes over the rows that table_arrange() has made. */
void table_set_rows(Table *table, const TableOrder *order, GArray *items);

/* For a tree whose `all_items` has changed. */
void table_refresh(Table *table);

/* NO_ID if the item has no row. */
guint32 table_row_of(const Table *table, ItemId item);

/* The costliest item of a function, or NO_ID. A tree opens the way to it. */
ItemId table_reveal(Table *table, FunctionId function);

/* The row's function, with its line if the table has a column for that. */
Site table_site(const Table *table, ItemId item);

/* NO_ID unless a row stands for just that line. */
ItemId table_find_line(const Table *table, const Site *site);

gboolean table_has_colours(const Table *table);
ColourIndex table_colour(const Table *table, ItemId item);
FunctionId table_function(const Table *table, ItemId item);
guint table_depth(const Table *table, ItemId item);
Branch table_branch(const Table *table, ItemId item);

static inline ItemId table_item(const Table *table, guint row)
{
    return g_array_index(table->items, ItemId, row);
}

static inline const Column *table_column(const Table *table, guint index)
{
    return g_ptr_array_index(table->columns, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)
