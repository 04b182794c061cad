/* Hits by address: a histogram for each module that matters, and the hottest instructions. */

#include "charts/histogram.h"
#include "report/views.h"
#include "tables/instructions_table.h"

#include <glib/gi18n.h>

enum {
    CHART_HEIGHT = 270,
    MOST_MODULES = 4,
    ROWS_ON_PAPER = 14,
};

#define SMALLEST_MODULE_SHARE 0.03

static void add_histogram(Document *document, const Analysis *analysis, const ModuleCost *module,
                          const ViewOptions *options)
{
    g_autofree char *share = unit_format(UNIT_SHARE, analysis_share(analysis, module->self));
    g_autofree char *heading = g_strdup_printf(
        _("%s: %s of all hits"), code_module(analysis->code, module->module)->name, share);
    Chart *histogram = histogram_new(analysis, module->module);

    histogram_set_bucket_size(histogram, options->bucket_size);
    if (options->medium != MEDIUM_WINDOW)
        document_add_text(document, options->medium == MEDIUM_PAPER ? BLOCK_HEADING : BLOCK_BULLET,
                          heading);
    document_add_chart(document, histogram, CHART_HEIGHT);
}

static void compose(Document *document, const Analysis *analysis, const ViewOptions *options)
{
    const GArray *modules = analysis->flat->modules;
    guint most_modules = options->medium == MEDIUM_WINDOW ? 1 : MOST_MODULES;

    for (guint i = 0, shown = 0; i < modules->len && shown < most_modules; i++) {
        const ModuleCost *module = &g_array_index(modules, ModuleCost, i);
        if (code_module(analysis->code, module->module)->kind == MODULE_MARKERS)
            continue;
        if (shown++ == 0 || analysis_share(analysis, module->self) >= SMALLEST_MODULE_SHARE)
            add_histogram(document, analysis, module, options);
    }
    document_add_text(document, BLOCK_HEADING, _("Hottest instructions"));
    document_add_table(document, instructions_table_new(analysis),
                       view_row_limit(options, ROWS_ON_PAPER));
}

/* Folded stacks have names alone. */
static gboolean has_addresses(const Analysis *analysis)
{
    for (LocationId id = 0; analysis_has_addresses(analysis) && id < analysis->code->locations->len;
         id++) {
        if (analysis->costs->by_location[id].hits > 0 &&
            code_location(analysis->code, id)->address != 0 &&
            code_marker_at(analysis->code, id) == MARKER_COUNT)
            return TRUE;
    }
    return FALSE;
}

const View hits_view = {
    .name = "hits",
    .group = N_("Time"),
    .title = N_("Hits by address"),
    .without_data = N_("There are no sampled addresses here. Record some with: vmon PROGRAM"),
    .has_data = has_addresses,
    .compose = compose,
};
