#include "apps/cprof/printers.h"

#include "apps/cprof/table_printer.h"
#include "export/callgrind.h"
#include "export/folded.h"
#include "export/json.h"
#include "model/error.h"
#include "present/render/text.h"

#include <glib/gi18n.h>

static gboolean print_text(const Request *request, const Query *query, GString *output,
                           GError **error)
{
    g_autoptr(GPtrArray) views = request_list_views(request, query);
    if (views->len == 0)
        g_ptr_array_add(views, (gpointer)view_named("overview"));

    g_autoptr(Document) document = request_compose(request, views, MEDIUM_TERMINAL, query, error);
    if (document == NULL)
        return FALSE;

    document_leave_out_zeros(document);
    text_render(document, output);
    return TRUE;
}

static gboolean print_json(const Request *request, const Query *query, GString *output,
                           GError **error)
{
    g_autoptr(GPtrArray) views = request_list_views(request, query);
    g_autoptr(Document) document =
        views->len > 0 ? request_compose(request, views, MEDIUM_TERMINAL, query, error) : NULL;
    if (views->len > 0 && document == NULL)
        return FALSE;

    json_render(query, document, output);
    return TRUE;
}

static gboolean print_folded(const Request *request, const Query *query, GString *output,
                             GError **error)
{
    folded_render(query, output);
    return view_check_has_samples(query, error);
}

static gboolean print_callgrind(const Request *request, const Query *query, GString *output,
                                GError **error)
{
    if (!view_check_has_samples(query, error))
        return FALSE;
    callgrind_render(query, output);
    return TRUE;
}

static const struct {
    const char *name;
    gboolean (*print)(const Request *request, const Query *query, GString *output, GError **error);
} printers[] = {
    {"text", print_text},     {"json", print_json},           {"csv", table_printer_print},
    {"folded", print_folded}, {"callgrind", print_callgrind},
};

static GPtrArray *list_exporters(void)
{
    GPtrArray *exporters = g_ptr_array_new();
    for (const Feature *const *feature = features; *feature != NULL; feature++) {
        for (const Exporter *own = (*feature)->exporters; own != NULL && own->name != NULL; own++)
            g_ptr_array_add(exporters, (gpointer)own);
    }
    return exporters;
}

char *printers_list(void)
{
    GString *list = g_string_new(printers[0].name);
    for (gsize i = 1; i < G_N_ELEMENTS(printers); i++)
        g_string_append_printf(list, ", %s", printers[i].name);

    g_autoptr(GPtrArray) exporters = list_exporters();
    for (guint i = 0; i < exporters->len; i++)
        g_string_append_printf(list, ", %s", ((const Exporter *)exporters->pdata[i])->name);
    return g_string_free(list, FALSE);
}

gboolean printers_check(const char *format, GError **error)
{
    g_autofree char *known = printers_list();
    g_auto(GStrv) names = g_strsplit(known, ", ", -1);
    g_autofree char *wanted = g_ascii_strdown(format != NULL ? format : names[0], -1);

    return g_strv_contains((const char *const *)names, wanted) ||
           vprof_fail(error, VPROF_ERROR_USAGE, _("there is no format '%s'; the formats are: %s"),
                      format, known);
}

gboolean printers_print(const char *format, const Request *request, const Query *query,
                        GString *output, GError **error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(printers); i++) {
        if (format == NULL || g_ascii_strcasecmp(format, printers[i].name) == 0)
            return printers[i].print(request, query, output, error);
    }

    g_autoptr(GPtrArray) exporters = list_exporters();
    for (guint i = 0; i < exporters->len; i++) {
        const Exporter *exporter = g_ptr_array_index(exporters, i);
        if (g_ascii_strcasecmp(format, exporter->name) == 0)
            return exporter->write != NULL
                       ? exporter->write(query, stdout, error)
                       : exporter->render(query, &request->view_options, output, error);
    }
    return printers_check(format, error);
}
