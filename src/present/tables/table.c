#include "present/tables/table.h"

#include "model/order.h"

#include <math.h>

typedef struct {
    ItemId item;
    Cell cell;
} SortKey;

gboolean column_is_text(const Column *column)
{
    return column->kind == CELL_TEXT || column->kind == CELL_WORD || column->kind == CELL_CODE ||
           column->kind == CELL_SOURCE;
}

gboolean column_is_essential(const Column *column)
{
    return (column->flags & (COLUMN_NAMES_ROW | COLUMN_HAS_BAR)) ||
           strcmp(column->key, "self") == 0 || strcmp(column->key, "total") == 0;
}

gboolean cell_is_empty(const Column *column, Cell cell)
{
    return column_is_text(column) ? cell.text == NULL : isnan(cell.number);
}

static gboolean is_all_empty(const Table *table, const Column *column)
{
    for (guint i = 0; i < table->all_items->len; i++) {
        if (!cell_is_empty(column, column->cell(table, g_array_index(table->all_items, ItemId, i))))
            return FALSE;
    }
    return TRUE;
}

Table *table_new(const TableKind *kind, const Query *query, gpointer source, GArray *items)
{
    return table_new_over_ranks(kind, query, source, items, NULL);
}

Table *table_new_over_ranks(const TableKind *kind, const Query *query, gpointer source,
                            GArray *items, Spread *spreads)
{
    Table *table = g_new0(Table, 1);
    table->kind = kind;
    table->query = query;
    table->source = source;
    table->spreads = spreads;
    table->all_items = items;
    table->items = g_array_copy(items);

    table->columns = g_ptr_array_new();
    for (const Column *column = kind->columns; column != NULL && column->key != NULL; column++) {
        if (!(column->flags & COLUMN_HIDES_IF_EMPTY) || !is_all_empty(table, column))
            g_ptr_array_add(table->columns, (gpointer)column);
    }
    return table;
}

void table_free(Table *table)
{
    if (table->kind->free_source != NULL)
        table->kind->free_source(table->source);
    g_free(table->spreads);
    g_ptr_array_unref(table->columns);
    g_array_unref(table->all_items);
    g_array_unref(table->items);
    g_free(table->search);
    g_free(table);
}

GArray *table_items_up_to(guint count)
{
    GArray *items = g_array_sized_new(FALSE, FALSE, sizeof(ItemId), count);
    for (ItemId item = 0; item < count; item++)
        g_array_append_val(items, item);
    return items;
}

const Column *table_find_column(const Table *table, const char *key)
{
    for (const Column *column = table->kind->columns; column->key != NULL; column++) {
        if (g_ascii_strcasecmp(column->key, key) == 0)
            return column;
    }
    return NULL;
}

/* The depth follows the module. */
GPtrArray *table_list_all_columns(const Table *table)
{
    GPtrArray *columns = g_ptr_array_new();
    GPtrArray *over_ranks = g_ptr_array_new();
    GPtrArray *last = g_ptr_array_new();
    gboolean lacks_depth = table->kind->depth != NULL;

    for (const Column *column = table->kind->columns; column->key != NULL; column++) {
        GPtrArray *group = column->flags & COLUMN_IS_OVER_RANKS ? over_ranks : columns;
        g_ptr_array_add(column->flags & COLUMN_IS_LAST_FOR_SCRIPTS ? last : group,
                        (gpointer)column);
        if (lacks_depth && (strcmp(column->key, "module") == 0 || column[1].key == NULL)) {
            g_ptr_array_add(columns, NULL);
            lacks_depth = FALSE;
        }
    }
    g_ptr_array_extend_and_steal(columns, over_ranks);
    g_ptr_array_extend_and_steal(columns, last);

    for (guint i = 0; i < table->columns->len; i++) {
        if (!g_ptr_array_find(columns, table_column(table, i), NULL))
            g_ptr_array_add(columns, (gpointer)table_column(table, i));
    }
    return columns;
}

void table_hide_columns(Table *table, ColumnFlags flags)
{
    for (guint i = table->columns->len; i-- > 0;) {
        if (table_column(table, i)->flags & flags)
            g_ptr_array_remove_index(table->columns, i);
    }
}

static gboolean matches_search(const Table *table, ItemId item, const char *search)
{
    for (guint i = 0; search != NULL && i < table->columns->len; i++) {
        const Column *column = table_column(table, i);
        const char *text = column_is_text(column) ? column->cell(table, item).text : NULL;
        if (text != NULL && column->kind == CELL_SOURCE)
            text = text_base_name(text);
        if (text != NULL && strcasestr(text, search) != NULL)
            return TRUE;
    }
    return search == NULL;
}

static int compare_keys(gconstpointer first, gconstpointer second, gpointer data)
{
    const TableOrder *wanted = data;
    const Column *column = wanted->column;
    Cell a = ((const SortKey *)first)->cell;
    Cell b = ((const SortKey *)second)->cell;

    /* Empty cells go last in both directions. */
    if (cell_is_empty(column, a) || cell_is_empty(column, b))
        return ORDER_ASCENDING(cell_is_empty(column, a), cell_is_empty(column, b));

    int order = 0;
    if (column->kind == CELL_SOURCE)
        order = strverscmp(text_base_name(a.text), text_base_name(b.text));
    else if (column_is_text(column))
        order = g_ascii_strcasecmp(a.text, b.text);
    if (order == 0)
        order = ORDER_ASCENDING(a.number, b.number);
    return wanted->is_descending ? -order : order;
}

static void sort_items(const Table *table, const TableOrder *order, GArray *items)
{
    g_autoptr(GArray) keys = g_array_sized_new(FALSE, FALSE, sizeof(SortKey), items->len);
    for (guint row = 0; row < items->len; row++) {
        ItemId item = g_array_index(items, ItemId, row);
        SortKey key = {item, order->column->cell(table, item)};
        g_array_append_val(keys, key);
    }

    g_array_sort_with_data(keys, compare_keys, (gpointer)order);
    for (guint row = 0; row < keys->len; row++)
        g_array_index(items, ItemId, row) = g_array_index(keys, SortKey, row).item;
}

GArray *table_arrange(const Table *table, const TableOrder *order)
{
    GArray *items = g_array_new(FALSE, FALSE, sizeof(ItemId));
    for (guint i = 0; i < table->all_items->len; i++) {
        ItemId item = g_array_index(table->all_items, ItemId, i);
        if (table->kind->find != NULL || matches_search(table, item, order->search))
            g_array_append_val(items, item);
    }
    if (order->column != NULL)
        sort_items(table, order, items);
    return items;
}

void table_set_rows(Table *table, const TableOrder *order, GArray *items)
{
    char *search = g_strdup(order->search);
    g_free(table->search);
    g_array_unref(table->items);
    table->search = search;
    table->sort_column = order->column;
    table->sorts_descending = order->is_descending;
    table->items = items;
}

void table_refresh(Table *table)
{
    TableOrder order = {table->sort_column, table->sorts_descending, table->search};
    table_set_rows(table, &order, table_arrange(table, &order));
}

void table_sort(Table *table, const Column *column, gboolean descending)
{
    table->sort_column = column;
    table->sorts_descending = descending;
    table_refresh(table);
}

void table_search(Table *table, const char *text)
{
    g_free(table->search);
    table->search = text != NULL && *text != '\0' ? g_strdup(text) : NULL;
    table_refresh(table);
}

gboolean table_marks(const Table *table, ItemId item)
{
    if (table->kind->find == NULL || table->search == NULL)
        return FALSE;
    const Function *function = code_function(table->query->code, table_function(table, item));
    return strcasestr(function->name, table->search) != NULL;
}

GArray *table_list_matches(const Table *table)
{
    if (table->search == NULL)
        return g_array_new(FALSE, FALSE, sizeof(ItemId));
    return table->kind->find != NULL ? table->kind->find(table, table->search)
                                     : g_array_copy(table->items);
}

guint32 table_row_of(const Table *table, ItemId item)
{
    for (guint row = 0; row < table->items->len; row++) {
        if (table_item(table, row) == item)
            return row;
    }
    return NO_ID;
}

ItemId table_reveal(Table *table, FunctionId function)
{
    if (table->kind->reveal != NULL)
        return table->kind->reveal(table, function);

    for (guint i = 0; i < table->all_items->len; i++) {
        ItemId item = g_array_index(table->all_items, ItemId, i);
        if (table_function(table, item) == function)
            return item;
    }
    return NO_ID;
}

static const Column *find_source_column(const Table *table)
{
    for (guint i = 0; table->kind->function != NULL && i < table->columns->len; i++) {
        if (table_column(table, i)->kind == CELL_SOURCE)
            return table_column(table, i);
    }
    return NULL;
}

Site table_site(const Table *table, ItemId item)
{
    const Column *column = find_source_column(table);
    Cell cell = column != NULL ? column->cell(table, item) : (Cell){0};
    return (Site){table_function(table, item), cell.text,
                  cell.text != NULL ? (guint)cell.number : 0};
}

ItemId table_find_line(const Table *table, const Site *site)
{
    if (site->file == NULL || find_source_column(table) == NULL)
        return NO_ID;

    for (guint i = 0; i < table->all_items->len; i++) {
        ItemId item = g_array_index(table->all_items, ItemId, i);
        if (table_function(table, item) != site->function)
            continue;

        Site found = table_site(table, item);
        if (site_equals(&found, site))
            return item;
    }
    return NO_ID;
}

gboolean table_has_colours(const Table *table)
{
    return table->kind->colour != NULL || table->kind->function != NULL;
}

ColourIndex table_colour(const Table *table, ItemId item)
{
    if (table->kind->colour != NULL)
        return table->kind->colour(table, item);

    FunctionId function = table_function(table, item);
    return function != NO_ID ? query_function_colour(table->query, function) : COLOUR_OTHER;
}

FunctionId table_function(const Table *table, ItemId item)
{
    return table->kind->function != NULL ? table->kind->function(table, item) : NO_ID;
}

guint table_depth(const Table *table, ItemId item)
{
    /* Indentation means nothing once the rows are in another order. */
    gboolean is_in_own_order =
        table->sort_column == NULL && (table->search == NULL || table->kind->find != NULL);
    return table->kind->depth != NULL && is_in_own_order ? table->kind->depth(table, item) : 0;
}

Branch table_branch(const Table *table, ItemId item)
{
    return table->kind->branch != NULL ? table->kind->branch(table, item) : BRANCH_NONE;
}
