#include "present/render/csv.h"

#include "present/tables/cells.h"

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
    g_autofree char *text = cell_format_for_scripts(table, column, item);
    char number[G_ASCII_DTOSTR_BUF_SIZE];

    if (text != NULL)
        add_text(output, text);
    else if (!cell_is_empty(column, cell))
        g_string_append(output, g_ascii_formatd(number, sizeof number, "%.15g", cell.number));
}

void csv_render(const Table *table, GString *output)
{
    g_autoptr(GPtrArray) columns = table_list_all_columns(table);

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
