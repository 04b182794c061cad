#include "present/document.h"

#include "model/error.h"
#include "present/tables/cells.h"
#include "present/tables/zeros.h"
#include "query/job_account.h"

#include <glib/gi18n.h>

static void clear_block(gpointer data)
{
    Block *block = data;
    g_free(block->text);
    g_free(block->advice);
    g_clear_pointer(&block->facts, g_array_unref);
    if (!block->is_borrowed) {
        g_clear_pointer(&block->chart, chart_free);
        g_clear_pointer(&block->table, table_free);
    }
}

Document *document_new(const Query *query)
{
    Document *document = g_new0(Document, 1);
    const char *program = query_run_name(query);
    document->title =
        *program != '\0' ? g_strdup_printf(_("Profile of %s"), program) : g_strdup(_("Profile"));
    document->blocks = g_array_new(FALSE, FALSE, sizeof(Block));
    g_array_set_clear_func(document->blocks, clear_block);
    document->originals = g_ptr_array_new_with_free_func(g_free);
    return document;
}

void document_free(Document *document)
{
    g_free(document->title);
    g_array_unref(document->blocks);
    g_ptr_array_unref(document->originals);
    g_free(document);
}

static void add(Document *document, Block block)
{
    g_array_append_val(document->blocks, block);
}

void document_add_text(Document *document, BlockKind kind, const char *text)
{
    add(document, (Block){kind, .text = g_strdup(text)});
}

void document_add_advised_bullet(Document *document, const char *text, const char *advice)
{
    add(document, (Block){BLOCK_BULLET, .text = g_strdup(text), .advice = g_strdup(advice)});
}

void document_add_facts(Document *document, GArray *facts)
{
    add(document, (Block){BLOCK_FACTS, .facts = facts});
}

void document_add_chart(Document *document, Chart *chart, double height)
{
    add(document, (Block){BLOCK_CHART, .chart = chart, .chart_height = height});
}

void document_add_table(Document *document, Table *table, guint row_limit)
{
    add(document, (Block){BLOCK_TABLE, .table = table, .row_limit = row_limit});
}

void document_add_titled_table(Document *document, const char *heading, Table *table,
                               guint row_limit)
{
    if (table->items->len == 0) {
        table_free(table);
        return;
    }
    document_add_text(document, BLOCK_HEADING, heading);
    document_add_table(document, table, row_limit);
}

void document_borrow(Document *document, Block block)
{
    block.text = g_strdup(block.text);
    block.advice = g_strdup(block.advice);
    block.facts = block.facts != NULL ? g_array_ref(block.facts) : NULL;
    block.is_borrowed = TRUE;
    add(document, block);
}

Block *document_move_block(Document *document, Document *from, guint index)
{
    Block *block = &g_array_index(from->blocks, Block, index);
    add(document, *block);
    *block = (Block){BLOCK_NOTE};
    return &g_array_index(document->blocks, Block, document->blocks->len - 1);
}

void document_leave_out_zeros(Document *document)
{
    for (guint i = 0; i < document->blocks->len; i++) {
        if (document_block(document, i)->kind == BLOCK_TABLE)
            zeros_leave_out(document_block(document, i)->table);
    }
}

/* TRUE if it has the column. Adds its keys to `known`. */
static gboolean sort_table(Table *table, const char *key, GString *known)
{
    for (const Column *column = table->kind->columns; column->key != NULL; column++) {
        if (g_ascii_strcasecmp(column->key, key) == 0) {
            table_sort(table, column, !column_is_text(column));
            return TRUE;
        }
        g_string_append_printf(known, known->len > 0 ? ", %s" : "%s", column->key);
    }
    return FALSE;
}

gboolean document_sort(Document *document, const char *key, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    gboolean is_sorted = FALSE;

    for (guint i = 0; i < document->blocks->len; i++) {
        Table *table = document_block(document, i)->table;
        if (table != NULL && table->kind->branch == NULL)
            is_sorted |= sort_table(table, key, known);
    }
    return is_sorted ||
           vprof_fail(error, VPROF_ERROR_USAGE, _("cannot sort by '%s'; the columns here are: %s"),
                      key, known->len > 0 ? known->str : _("none"));
}

char *block_describe_hidden_rows(const Block *block)
{
    guint hidden = block->table->items->len - block_row_count(block);
    if (hidden == 0)
        return NULL;
    return g_strdup_printf(ngettext("and %u more row", "and %u more rows", hidden), hidden);
}
