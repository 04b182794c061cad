#include "cprof/printers.h"

#include "cprof/table_printer.h"
#include "model/error.h"
#include "report/callgrind.h"
#include "report/dot.h"
#include "report/folded.h"
#include "report/json.h"
#include "report/text.h"
#include "report/trace/chrome.h"
#include "report/trace/sddf.h"

#include <glib/gi18n.h>

static gboolean print_text(const Request *request, const Analysis *analysis, GString *output,
                           GError **error)
{
    const View *view = request->view != NULL ? request->view : view_named("overview");
    g_autoptr(Document) document = request_compose(request, view, MEDIUM_TERMINAL, analysis, error);
    if (document != NULL)
        text_render(document, output);
    return document != NULL;
}

static gboolean print_json(const Request *request, const Analysis *analysis, GString *output,
                           GError **error)
{
    json_render(analysis, output);
    return TRUE;
}

static gboolean check_has_samples(const Analysis *analysis, GError **error)
{
    return analysis_has_samples(analysis) ||
           vprof_fail(error, VPROF_ERROR_INPUT, "%s", _(VIEW_WITHOUT_SAMPLES));
}

static gboolean print_folded(const Request *request, const Analysis *analysis, GString *output,
                             GError **error)
{
    folded_render(analysis, output);
    return check_has_samples(analysis, error);
}

static gboolean print_callgrind(const Request *request, const Analysis *analysis, GString *output,
                                GError **error)
{
    if (!check_has_samples(analysis, error))
        return FALSE;
    callgrind_render(analysis, output);
    return TRUE;
}

/* These two can be gigabytes long, and so go straight out. */
static gboolean print_chrome(const Request *request, const Analysis *analysis, GString *output,
                             GError **error)
{
    return chrome_write(analysis, stdout, error);
}

static gboolean print_sddf(const Request *request, const Analysis *analysis, GString *output,
                           GError **error)
{
    return sddf_write(analysis, stdout, error);
}

static gboolean print_dot(const Request *request, const Analysis *analysis, GString *output,
                          GError **error)
{
    dot_render(analysis, view_graph_threshold(&request->view_options), output);
    return check_has_samples(analysis, error);
}

static const struct {
    const char *name;
    Printer print;
} printers[] = {
    {"text", print_text},     {"json", print_json},           {"csv", table_printer_print},
    {"folded", print_folded}, {"callgrind", print_callgrind}, {"dot", print_dot},
    {"chrome", print_chrome}, {"sddf", print_sddf},
};

char *printers_list(void)
{
    GString *list = g_string_new(printers[0].name);
    for (gsize i = 1; i < G_N_ELEMENTS(printers); i++)
        g_string_append_printf(list, ", %s", printers[i].name);
    return g_string_free(list, FALSE);
}

Printer printer_named(const char *format, GError **error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(printers); i++) {
        if (format == NULL || g_ascii_strcasecmp(format, printers[i].name) == 0)
            return printers[i].print;
    }

    g_autofree char *known = printers_list();
    vprof_fail(error, VPROF_ERROR_USAGE, _("there is no format '%s'; the formats are: %s"), format,
               known);
    return NULL;
}
