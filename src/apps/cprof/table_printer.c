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
    const View *const only_view[] = {request->view, NULL};
    g_autoptr(GPtrArray) other_names = g_ptr_array_new();
    ViewOptions options = request->view_options;
    options.medium = MEDIUM_TERMINAL;

    for (const View *const *view = request->view != NULL ? only_view : all_views(); *view != NULL;
         view++) {
        g_autoptr(Document) document = view_make_document(*view, query, &options);
        if (find_table(document, request->table_name, other_names) != NULL)
            return *view;
    }

    g_ptr_array_add(other_names, NULL);
    g_autofree char *known = g_strjoinv(", ", (char **)other_names->pdata);
    vprof_fail(error, VPROF_ERROR_INPUT,
               request->view != NULL ? _("the view has no table '%s'; its tables are: %s")
                                     : _("the run has no table '%s'; its tables are: %s"),
               request->table_name, *known != '\0' ? known : _("none"));
    return NULL;
}

static const View *choose_view(const Request *request, const Query *query, GError **error)
{
    if (request->table_name != NULL)
        return find_view_with_table(request, query, error);
    if (request->view != NULL)
        return request->view;
    return view_named(query_has_samples(query) ? "routines" : "memory");
}

gboolean table_printer_print(const Request *request, const Query *query, GString *output,
                             GError **error)
{
    const View *view = choose_view(request, query, error);
    g_autoptr(Document) document =
        view != NULL ? request_compose(request, view, MEDIUM_TERMINAL, query, error) : NULL;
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
