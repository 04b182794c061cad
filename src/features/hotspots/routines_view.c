/* Time by routine: the pie and its table. */

#include "features/hotspots/hotspots.h"
#include "features/hotspots/pie.h"
#include "present/view.h"

#include <glib/gi18n.h>

enum {
    CHART_HEIGHT = 290,
    ROWS_ON_PAPER = 30,
    ROUTINES_IN_OVERVIEW = 10,
    LINES_IN_OVERVIEW = 6,
};

#define SMALLEST_HOT_LINE_SHARE 0.01

static void compose(Document *document, const Query *query, const ViewOptions *options)
{
    document_add_chart(document, pie_new(query), CHART_HEIGHT);
    document_add_table(document, routines_table_new(query), view_row_limit(options, ROWS_ON_PAPER));
}

/* Where the hot code has no line numbers, the few lines that are known would mislead. */
static gboolean has_hot_line(const Query *query)
{
    const GArray *lines = query_flat(query)->lines;
    return lines->len > 0 &&
           query_share(query, g_array_index(lines, LineCost, 0).self) >= SMALLEST_HOT_LINE_SHARE;
}

/* Callers without any cost of their own come last, and are not hot. */
static guint count_hot_routines(const Query *query)
{
    const Flat *flat = query_flat(query);
    guint count = 0;
    while (count < MIN(flat->functions->len, ROUTINES_IN_OVERVIEW) &&
           !cost_is_nothing(flat->by_function[flat_function(flat, count)].self))
        count++;
    return MAX(count, 1);
}

static void add_to_overview(Document *document, const Query *query, const ViewOptions *options)
{
    document_add_titled_table(document, _("Hottest routines"), routines_table_new(query),
                              count_hot_routines(query));
    if (has_hot_line(query))
        document_add_titled_table(document, _("Hottest lines"), lines_table_new(query),
                                  LINES_IN_OVERVIEW);
}

static Chart *overview_chart(const Query *query)
{
    return query_has_samples(query) ? pie_new(query) : NULL;
}

const View routines_view = {
    .name = "routines",
    .has_chart_beside_table = TRUE,
    .section = SECTION_TIME,
    .title = N_("Routines"),
    .without_data = VIEW_WITHOUT_SAMPLES,
    .has_data = query_has_samples,
    .compose = compose,
    .in_report = {.chart_height = 210, .rows = 10},
    .overview_chart = overview_chart,
    .add_to_overview = add_to_overview,
};
