#include "present/render/json.h"

#include "present/tables/cells.h"

/* Well within the integers of JSON-GLib. */
#define LARGEST_WHOLE 0x1p62

static gboolean counts_things(CellKind kind)
{
    return kind == CELL_IDENTIFIER || kind == CELL_COUNT || kind == CELL_BYTES ||
           kind == CELL_BYTES_PER_SECOND;
}

/* NOLINTNEXTLINE(misc-no-recursion): a list within a row has none of its own. */
static void set_cell(JsonObject *row, const Table *table, const Column *column, ItemId item)
{
    if (column->kind == CELL_ROWS) {
        g_autoptr(Table) inner = table->kind->inner_rows(table, item);
        json_object_set_array_member(row, column->key, json_of_list(inner));
        return;
    }

    Cell cell = column->cell(table, item);
    g_autofree char *text = cell_format_for_scripts(table, column, item);
    if (cell_is_empty(column, cell))
        json_object_set_null_member(row, column->key);
    else if (text != NULL)
        json_object_set_string_member(row, column->key, text);
    else if (column->kind == CELL_FLAG)
        json_object_set_boolean_member(row, column->key, cell.number != 0);
    else if (counts_things(column->kind) && cell.number == floor(cell.number))
        json_object_set_int_member(row, column->key,
                                   (gint64)CLAMP(cell.number, -LARGEST_WHOLE, LARGEST_WHOLE));
    else
        json_object_set_double_member(row, column->key, cell.number);
}

static JsonObject *add_object(JsonArray *array)
{
    JsonObject *object = json_object_new();
    json_array_add_object_element(array, object);
    return object;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
JsonArray *json_of_list(const Table *table)
{
    JsonArray *rows = json_array_new();

    for (guint i = 0; i < table->items->len; i++) {
        JsonObject *row = add_object(rows);
        ItemId item = table_item(table, i);

        for (const Column *field = table->kind->fields; field->key != NULL; field++) {
            if (!(field->flags & COLUMN_HIDES_IF_EMPTY) ||
                !cell_is_empty(field, field->cell(table, item)))
                set_cell(row, table, field, item);
        }
    }
    return rows;
}

static JsonArray *list_rows(const Table *table)
{
    g_autoptr(GPtrArray) columns = table_list_all_columns(table);
    JsonArray *rows = json_array_new();

    for (guint i = 0; i < table->items->len; i++) {
        JsonObject *row = add_object(rows);
        ItemId item = table_item(table, i);

        for (guint j = 0; j < columns->len; j++) {
            if (columns->pdata[j] != NULL)
                set_cell(row, table, columns->pdata[j], item);
            else
                json_object_set_int_member(row, "depth", table_depth(table, item));
        }
    }
    return rows;
}

JsonArray *json_of_tables(const Document *document)
{
    JsonArray *tables = json_array_new();
    const char *heading = NULL;

    for (guint i = 0; i < document->blocks->len; i++) {
        const Block *block = document_block(document, i);
        if (block->kind == BLOCK_SECTION || block->kind == BLOCK_HEADING)
            heading = block->text;
        if (block->kind != BLOCK_TABLE)
            continue;

        JsonObject *table = add_object(tables);
        json_object_set_string_member(table, "name", block->table->kind->name);
        json_object_set_string_member(table, "heading", heading);
        json_object_set_array_member(table, "rows", list_rows(block->table));
    }
    return tables;
}
