#include "report/csv.h"

#include "tables/cells.h"

static void add_text(GString *output, const char *text)
{
    /* A spreadsheet would run a cell that begins like a formula. */
    gboolean is_formula = *text != '\0' && strchr("=+-@", *text) != NULL;
    if (!is_formula && strpbrk(text, ",\"") == NULL) {
        g_string_append(output, text);
        return;
    }

    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "\"", "\"\"", 0);
    g_string_append_printf(output, "\"%s%s\"", is_formula ? "'" : "", escaped->str);
}

static void add_cell(GString *output, const Table *table, const Column *column, ItemId item)
{
    Cell cell = column->cell(table, item);
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *text = NULL;

    if (cell_is_empty(column, cell))
        return;
    if (column->kind == CELL_SOURCE)
        text = g_strdup_printf("%s:%.0f", cell.text, cell.number);
    else if (column->kind == CELL_ADDRESS)
        text = cell_format(table, column, item, G_MAXUINT);

    if (column_is_text(column) || text != NULL)
        add_text(output, text != NULL ? text : cell.text);
    else
        g_string_append(output, g_ascii_formatd(number, sizeof number, "%.15g", cell.number));
}

/* Every column, empty or not, so that scripts can count on them; then those over the ranks, and
 * those that depend on the run. NULL stands for the depth, which follows a tree's module. */
static GPtrArray *list_columns(const Table *table)
{
    GPtrArray *columns = g_ptr_array_new();
    GPtrArray *over_ranks = g_ptr_array_new();
    gboolean lacks_depth = table->kind->depth != NULL;

    for (const Column *column = table->kind->columns; column->key != NULL; column++) {
        g_ptr_array_add(column->flags & COLUMN_IS_OVER_RANKS ? over_ranks : columns,
                        (gpointer)column);
        if (lacks_depth && (strcmp(column->key, "module") == 0 || column[1].key == NULL)) {
            g_ptr_array_add(columns, NULL);
            lacks_depth = FALSE;
        }
    }
    g_ptr_array_extend_and_steal(columns, over_ranks);

    for (guint i = 0; i < table->columns->len; i++) {
        if (!g_ptr_array_find(columns, table_column(table, i), NULL))
            g_ptr_array_add(columns, (gpointer)table_column(table, i));
    }
    return columns;
}

void csv_render(const Table *table, GString *output)
{
    g_autoptr(GPtrArray) columns = list_columns(table);

    for (guint i = 0; i < columns->len; i++) {
        const Column *column = columns->pdata[i];
        add_text(output, column != NULL ? column->key : "depth");
        g_string_append_c(output, i + 1 < columns->len ? ',' : '\n');
    }

    for (guint row = 0; row < table->items->len; row++) {
        for (guint i = 0; i < columns->len; i++) {
            if (columns->pdata[i] != NULL)
                add_cell(output, table, columns->pdata[i], table_item(table, row));
            else
                g_string_append_printf(output, "%u", table_depth(table, table_item(table, row)));
            g_string_append_c(output, i + 1 < columns->len ? ',' : '\n');
        }
    }
}
