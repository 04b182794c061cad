/* vprof: shows a recorded run in a window, or exports it. */

#include "apps/command/feature_options.h"
#include "apps/command/request.h"
#include "apps/command/startup.h"
#include "apps/vprof/application.h"
#include "apps/vprof/window/window.h"
#include "model/error.h"

#include <glib/gi18n.h>

static void on_activate(GtkApplication *application, const Request *request)
{
    VprofWindow *window = vprof_window_new(application);
    const View *first = request->views->len > 0 ? request->views->pdata[0] : NULL;
    vprof_window_set_first_view(window, first, &request->view_options);
    g_autoptr(RunInputs) inputs =
        run_inputs_new((const char *const *)request->paths,
                       (const char *const *)request->baseline_paths, request->source_search);
    inputs->study = request->study;
    if (request->paths[0] != NULL)
        vprof_window_load(window, inputs, request->filter);
    gtk_window_present(GTK_WINDOW(window));
}

static gboolean show_window(const Request *request, GError **error)
{
    const char *check = feature_options_needing_baseline(&request->view_options);
    if (check != NULL)
        return vprof_fail(error, VPROF_ERROR_USAGE, _("--%s is for cprof, or for --export"), check);
    if (!gtk_init_check())
        return vprof_fail(
            error, VPROF_ERROR_OUTPUT,
            _("there is no display to open a window on; use cprof, or --export report.pdf"));

    g_autoptr(GtkApplication) application = application_new();
    g_signal_connect(application, "activate", G_CALLBACK(on_activate), (gpointer)request);
    g_application_run(G_APPLICATION(application), 0, NULL);
    return TRUE;
}

static gboolean export_without_window(const Request *request, GError **error)
{
    g_autoptr(Profile) profile = request_load(request, error);
    g_autoptr(Query) query = profile != NULL ? query_new(profile, request->filter, error) : NULL;
    return query != NULL && request_export(request, query, error) &&
           features_verify(query, &request->view_options, error);
}

static gboolean run(char **arguments, GError **error)
{
    const char *summary = _("Shows a run that vmon has recorded.\n\n"
                            "  vprof run                                 open it in a window\n"
                            "  vprof --export report.pdf run             write the report\n"
                            "  vprof --view memory --export mem.png run  write one view");

    g_autoptr(Request) request = request_parse(arguments, summary, NULL, error);
    if (request == NULL || request->is_answered)
        return request != NULL;
    return request->export_path != NULL ? export_without_window(request, error)
                                        : show_window(request, error);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    startup_init("vprof");
    g_set_application_name("VProf");
    return run(argv, &error) ? EXIT_DONE : (int)startup_fail(error);
}
