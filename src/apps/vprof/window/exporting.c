#include "apps/vprof/window/exporting.h"

#include "apps/vprof/background.h"
#include "apps/vprof/page/page.h"
#include "apps/vprof/state.h"
#include "apps/vprof/widgets/dialogs.h"
#include "apps/vprof/widgets/widgets.h"
#include "features/composition.h"
#include "present/render/export.h"
#include "query/job_account.h"

#include <glib/gi18n.h>

/* It outlives the window, so that closing that does not lose the file. */
typedef struct {
    BackgroundJob *job;
    GWeakRef window;
    char *path;

    /* Either the page as it was drawn, or what to compose. */
    Drawing *drawing;
    Run *run;
    const View *view; /* NULL for the report. */
    gboolean has_all_views;
    ViewOptions options;
} Export;

static Paper chosen_paper(VprofRunView *run_view)
{
    Paper asked = vprof_run_view_get_options(run_view)->paper;
    g_autofree char *remembered = state_text(STATE_PAPER);
    return asked != PAPER_OF_LOCALE ? asked : export_paper_named(remembered);
}

static Document *compose(const Export *export)
{
    const Query *query = export->run->query;
    if (export->view != NULL)
        return view_make_document(export->view, query, &export->options);
    if (!export->has_all_views)
        return report_make_document(query, &export->options);

    g_autoptr(GPtrArray) views = views_with_data(query);
    return views_make_document(views, query, &export->options);
}

static gpointer write_file(gpointer input, GError **error)
{
    const Export *export = input;
    if (export->drawing != NULL) {
        drawing_write(export->drawing, export->path, error);
        return NULL;
    }

    g_autoptr(Document) document = compose(export);
    export_document(document, export->path, error);
    return NULL;
}

static void on_written(gpointer owner, gpointer nothing, const GError *error)
{
    Export *export = owner;
    g_autoptr(GtkWindow) window = g_weak_ref_get(&export->window);
    g_autofree char *name = g_filename_display_basename(export->path);
    g_autofree char *text = g_strdup_printf(_("Exported %s"), name);

    if (window != NULL && error != NULL)
        dialogs_show_error(window, _("Could Not Export"), error->message);
    else if (window != NULL)
        widgets_toast(window, text);
    else if (error != NULL)
        g_printerr("%s\n", error->message);
}

static void free_export(gpointer data)
{
    g_autofree Export *export = data;
    g_weak_ref_clear(&export->window);
    g_free(export->path);
    g_clear_pointer(&export->drawing, drawing_free);
    run_unref(export->run);
    g_application_release(g_application_get_default());
}

static void start(VprofRunView *run_view, const char *path, Export fields)
{
    static const BackgroundKind kind = {write_file, on_written, NULL, free_export};
    Export *export = g_memdup2(&fields, sizeof fields);

    g_weak_ref_init(&export->window, gtk_widget_get_root(GTK_WIDGET(run_view)));
    export->path = g_strdup(path);
    export->run = run_ref(vprof_run_view_get_run(run_view));
    export->options.medium = MEDIUM_PAPER;
    export->options.is_for_browser = export_is_for_browser(path);
    export->options.paper = chosen_paper(run_view);
    g_application_hold(g_application_get_default());
    background_start(&export->job, &kind, export, export);
}

static void export_report_to(GtkWidget *owner, const char *const *paths)
{
    VprofRunView *run_view = VPROF_RUN_VIEW(owner);
    start(run_view, paths[0], (Export){.options = *vprof_run_view_get_options(run_view)});
}

static void export_all_views_to(GtkWidget *owner, const char *const *paths)
{
    VprofRunView *run_view = VPROF_RUN_VIEW(owner);
    start(run_view, paths[0],
          (Export){.has_all_views = TRUE, .options = *vprof_run_view_get_options(run_view)});
}

static void export_view_to(GtkWidget *owner, const char *const *paths)
{
    VprofRunView *run_view = VPROF_RUN_VIEW(owner);
    const Place *place = vprof_run_view_get_place(run_view);
    GtkWidget *page = vprof_run_view_get_page(run_view);
    Export export = {.view = place->view, .options = *vprof_run_view_get_options(run_view)};

    g_autoptr(Document) document =
        VPROF_IS_PAGE(page) ? vprof_page_make_document(VPROF_PAGE(page)) : NULL;
    if (document != NULL) {
        document->paper = chosen_paper(run_view);
        export.drawing = drawing_new(document, paths[0]);
        vprof_page_redraw(VPROF_PAGE(page));
    } else if (place->site.function != NO_ID) {
        const Code *code = vprof_run_view_get_run(run_view)->profile->code;
        export.options.routine = code_function(code, place->site.function)->name;
    }
    start(run_view, paths[0], export);
}

static const char *program_of(VprofRunView *run_view)
{
    const char *program = query_run_name(vprof_run_view_get_run(run_view)->query);
    return *program != '\0' ? program : _("profile");
}

void exporting_ask_for_view(VprofRunView *run_view)
{
    g_autofree char *name =
        g_strdup_printf("%s-%s.png", program_of(run_view), vprof_run_view_get_view(run_view)->name);
    dialogs_choose_export(GTK_WIDGET(run_view), _("Export This View as PNG, SVG or PDF"), name,
                          export_view_to);
}

void exporting_ask_for_report(VprofRunView *run_view, const char *ending)
{
    g_autofree char *name = g_strconcat(program_of(run_view), ending, NULL);
    dialogs_choose_export(GTK_WIDGET(run_view), _("Export the Report as PDF, HTML, PNG or SVG"),
                          name, export_report_to);
}

void exporting_ask_for_all_views(VprofRunView *run_view)
{
    g_autofree char *name = g_strdup_printf("%s-all.pdf", program_of(run_view));
    dialogs_choose_export(GTK_WIDGET(run_view), _("Export Every View as PDF, HTML, PNG or SVG"),
                          name, export_all_views_to);
}
