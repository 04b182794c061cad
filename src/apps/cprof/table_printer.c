#include "apps/cprof/table_printer.h"

#include "model/error.h"
#include "present/render/csv.h"

#include <glib/gi18n.h>

/* The first of that name, or with NULL of any. Those that are passed over go into `other_names`,
 * which may be NULL. */
static const Table *find_table(const Document *document, const char *name, GPtrArray *other_names)
{
    for (guint i = 0; i < document->blocks->len; i++) {
        const Block *block = document_block(document, i);
        if (block->kind != BLOCK_TABLE)
            continue;

        const char *found = block->table->kind->name;
        if (name == NULL || g_ascii_strcasecmp(name, found) == 0)
            return block->table;
        if (other_names != NULL &&
            !g_ptr_array_find_with_equal_func(other_names, found, g_str_equal, NULL))
            g_ptr_array_add(other_names, (gpointer)found);
    }
    return NULL;
}

static const View *find_view_with_table(const Request *request, const Query *query, GError **error)
{
    gboolean is_any = request->views->len == 0 || request->wants_all_views;
    g_autoptr(GPtrArray) views =
        is_any ? views_with_data(query) : request_list_views(request, query);
    g_autoptr(GPtrArray) other_names = g_ptr_array_new();
    ViewOptions options = request->view_options;
    options.medium = MEDIUM_TERMINAL;

    for (guint i = 0; i < views->len; i++) {
        g_autoptr(Document) document = view_make_document(views->pdata[i], query, &options);
        if (find_table(document, request->table_name, other_names) != NULL)
            return views->pdata[i];
    }

    g_ptr_array_add(other_names, NULL);
    g_autofree char *known = g_strjoinv(", ", (char **)other_names->pdata);
    vprof_fail(error, VPROF_ERROR_INPUT,
               !is_any ? _("the view has no table '%s'; its tables are: %s")
                       : _("the run has no table '%s'; its tables are: %s"),
               request->table_name, *known != '\0' ? known : _("none"));
    return NULL;
}

static const View *choose_view(const Request *request, const Query *query, GError **error)
{
    if (request->table_name != NULL)
        return find_view_with_table(request, query, error);
    if (request->wants_all_views || request->views->len > 1) {
        vprof_fail(error, VPROF_ERROR_USAGE,
                   _("CSV holds one table: name one view, or add --table"));
        return NULL;
    }
    if (request->views->len == 1)
        return request->views->pdata[0];
    return view_named(query_has_samples(query) ? "routines" : "memory");
}

gboolean table_printer_print(const Request *request, const Query *query, GString *output,
                             GError **error)
{
    const View *view = choose_view(request, query, error);
    if (view == NULL)
        return FALSE;

    g_autoptr(GPtrArray) views = g_ptr_array_new();
    g_ptr_array_add(views, (gpointer)view);
    g_autoptr(Document) document = request_compose(request, views, MEDIUM_TERMINAL, query, error);
    if (document == NULL)
        return FALSE;

    /* A view without data ends with a note that says why. */
    const Table *table = find_table(document, request->table_name, NULL);
    if (table == NULL)
        return vprof_fail(error, VPROF_ERROR_INPUT, "%s",
                          document_block(document, document->blocks->len - 1)->text);
    csv_render(table, output);
    return TRUE;
}
