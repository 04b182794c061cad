#include "report/views.h"

#include "analysis/call_graph.h"
#include "analysis/findings.h"

#include <glib/gi18n.h>

/* Each is defined by its file in views/. */
extern const View overview_view;
extern const View routines_view;
extern const View hits_view;
extern const View source_view;
extern const View tree_view;
extern const View flame_view;
extern const View graph_view;
extern const View flow_view;
extern const View blocks_view;
extern const View compare_view;
extern const View memory_view;
extern const View job_view;
extern const View files_view;
extern const View ranks_view;
extern const View regions_view;
extern const View spacetime_view;
extern const View gantt_view;
extern const View utilization_view;
extern const View concurrency_view;
extern const View kiviat_view;
extern const View matrix_view;
extern const View traffic_view;
extern const View queues_view;

/* clang-format off */
const View *const views[] = {
    &overview_view,
    &routines_view,
    &hits_view,
    &source_view,
    &tree_view,
    &flame_view,
    &graph_view,
    &flow_view,
    &blocks_view,
    &compare_view,
    &memory_view,
    &job_view,
    &files_view,
    &ranks_view,
    &regions_view,
    &spacetime_view,
    &gantt_view,
    &utilization_view,
    &concurrency_view,
    &kiviat_view,
    &matrix_view,
    &traffic_view,
    &queues_view,
    NULL,
};
/* clang-format on */

const View *view_named(const char *name)
{
    for (const View *const *view = views; *view != NULL; view++) {
        if (g_ascii_strcasecmp((*view)->name, name) == 0)
            return *view;
    }
    return NULL;
}

static void add_view(Document *document, const View *view, const Analysis *analysis,
                     const ViewOptions *options)
{
    document_add_text(document, BLOCK_SECTION, _(view->title));

    /* The overview lists the filter among its facts. */
    g_autofree char *filter = filter_describe(analysis->filter);
    if (filter != NULL && view != &overview_view) {
        g_autofree char *note = g_strdup_printf(_("Filter: %s"), filter);
        document_add_text(document, BLOCK_NOTE, note);
    }

    if (view->has_data(analysis))
        view->compose(document, analysis, options);
    else
        document_add_text(document, BLOCK_NOTE, _(view->without_data));
}

Document *view_make_document(const View *view, const Analysis *analysis, const ViewOptions *options)
{
    Document *document = document_new(analysis);
    document->paper = options->paper;

    for (const View *const *next = views; *next != NULL; next++) {
        if (view != NULL ? *next == view : (*next)->has_data(analysis))
            add_view(document, *next, analysis, options);
    }
    return document;
}

void view_add_own_findings(Document *document, const Analysis *analysis, const char *name)
{
    for (guint i = 0; i < analysis->findings->len; i++) {
        if (strcmp(analysis_finding(analysis, i)->view, name) == 0)
            document_add_text(document, BLOCK_BULLET, analysis_finding(analysis, i)->text);
    }
}

double view_graph_threshold(const ViewOptions *options)
{
    return options->least_share > 0 ? options->least_share : CALL_GRAPH_USUAL_THRESHOLD;
}
