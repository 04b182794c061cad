/* cprof: prints a recorded run. */

#include "command/request.h"
#include "command/startup.h"
#include "model/error.h"
#include "report/csv.h"
#include "report/json.h"
#include "report/text.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>

typedef gboolean (*Printer)(const Request *request, const Analysis *analysis, GString *output,
                            GError **error);

static Document *make_document(const Request *request, const Analysis *analysis,
                               const char *usual_view, GError **error)
{
    const View *view = request->view != NULL ? request->view : view_named(usual_view);
    return request_compose(request, view, MEDIUM_TERMINAL, analysis, error);
}

static gboolean print_text(const Request *request, const Analysis *analysis, GString *output,
                           GError **error)
{
    g_autoptr(Document) document = make_document(request, analysis, "overview", error);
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

static gboolean print_csv(const Request *request, const Analysis *analysis, GString *output,
                          GError **error)
{
    g_autoptr(Document) document = make_document(
        request, analysis, analysis_has_samples(analysis) ? "routines" : "memory", error);
    if (document == NULL)
        return FALSE;

    for (guint i = 0; i < document->blocks->len; i++) {
        if (document_block(document, i)->kind == BLOCK_TABLE) {
            csv_render(document_block(document, i)->table, output);
            return TRUE;
        }
    }

    /* A view without data ends with a note that says why. */
    return vprof_fail(error, VPROF_ERROR_INPUT, "%s",
                      document_block(document, document->blocks->len - 1)->text);
}

static Printer choose_printer(const char *format, GError **error)
{
    static const struct {
        const char *name;
        Printer print;
    } printers[] = {{"text", print_text}, {"json", print_json}, {"csv", print_csv}};

    for (gsize i = 0; i < G_N_ELEMENTS(printers); i++) {
        if (format == NULL || g_ascii_strcasecmp(format, printers[i].name) == 0)
            return printers[i].print;
    }
    vprof_fail(error, VPROF_ERROR_USAGE, _("there is no format '%s'; the formats are: %s"), format,
               "text, json, csv");
    return NULL;
}

static gboolean print(Printer printer, const Request *request, const Analysis *analysis,
                      GError **error)
{
    g_autoptr(GString) output = g_string_new(NULL);
    if (!printer(request, analysis, output, error))
        return FALSE;

    return (fwrite(output->str, 1, output->len, stdout) == output->len && fflush(stdout) == 0) ||
           vprof_fail(error, VPROF_ERROR_OUTPUT, _("cannot write the output: %s"),
                      g_strerror(errno));
}

static gboolean run(char **arguments, GError **error)
{
    g_autofree char *format = NULL;
    const GOptionEntry entries[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format, N_("Print text, json or csv"),
         N_("FORMAT")},
        {0},
    };
    const char *summary = _("Prints a run that vmon has recorded.\n\n"
                            "  cprof run                      a summary\n"
                            "  cprof --view tree run          the call tree\n"
                            "  cprof --format json run        everything, for scripts\n"
                            "  cprof --export report.pdf run  the report, with charts");

    g_autoptr(Request) request = request_parse(arguments, summary, entries, error);
    if (request == NULL || request->is_answered)
        return request != NULL;

    Printer printer = choose_printer(format, error);
    g_autoptr(Profile) profile = printer != NULL ? request_load(request, error) : NULL;
    g_autoptr(Analysis) analysis =
        profile != NULL ? analysis_new(profile, request->filter, error) : NULL;
    if (analysis == NULL)
        return FALSE;

    if (request->export_path != NULL && !request_export(request, analysis, error))
        return FALSE;
    return (request->export_path != NULL && format == NULL) ||
           print(printer, request, analysis, error);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    startup_init("cprof");
    return run(argv, &error) ? EXIT_DONE : (int)startup_fail(error);
}
