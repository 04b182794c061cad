/* cprof: prints a recorded run. */

#include "command/startup.h"
#include "cprof/printers.h"
#include "model/error.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>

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
    g_autofree char *formats = printers_list();
    const GOptionEntry entries[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format, formats, N_("FORMAT")},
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

    Printer printer = printer_named(format, error);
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
