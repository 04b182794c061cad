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

void csv_render(const Table *table, GString *output)
{
    /* Every column, empty or not, so that scripts can count on them. */
    const Column *columns = table->kind->columns;
    gboolean has_depth = table->kind->depth != NULL;

    for (const Column *column = columns; column->key != NULL; column++)
        g_string_append_printf(output, column == columns ? "%s" : ",%s", column->key);
    g_string_append(output, has_depth ? ",depth\n" : "\n");

    for (guint row = 0; row < table->items->len; row++) {
        for (const Column *column = columns; column->key != NULL; column++) {
            if (column != columns)
                g_string_append_c(output, ',');
            add_cell(output, table, column, table_item(table, row));
        }
        if (has_depth)
            g_string_append_printf(output, ",%u", table_depth(table, table_item(table, row)));
        g_string_append_c(output, '\n');
    }
}
