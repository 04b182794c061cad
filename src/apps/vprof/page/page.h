/* A view in the window: its chart and its table, which share one selection, under a bar of
 * controls. "picked" is emitted when the user changes that selection. */
#pragma once

#include "apps/vprof/widgets/chart_view.h"
#include "apps/vprof/widgets/table_view.h"
#include "features/registry.h"

#define VPROF_TYPE_PAGE (vprof_page_get_type())
G_DECLARE_FINAL_TYPE(VprofPage, vprof_page, VPROF, PAGE, GtkBox)

/* Takes over what the view has composed for the window. Borrows the query. */
VprofPage *vprof_page_new(const View *view, const Query *query, const ViewOptions *options,
                          Document *document);
const Query *vprof_page_get_query(VprofPage *self);

/* After changing these, recompose: that makes the chart and the table anew, in the background. */
ViewOptions *vprof_page_get_options(VprofPage *self);
void vprof_page_recompose(VprofPage *self);

/* For a view's controls. The second does what they have asked of the first's result. */
ShownView vprof_page_get_shown_view(VprofPage *self);
void vprof_page_follow(VprofPage *self, const ShownView *shown);

/* NULL if the view has none. */
VprofChartView *vprof_page_get_chart_view(VprofPage *self);
VprofTableView *vprof_page_get_table_view(VprofPage *self);

void vprof_page_replace_table(VprofPage *self, Table *table);

/* Any widget, in the place of a chart. */
void vprof_page_set_figure(VprofPage *self, GtkWidget *figure);
GtkWidget *vprof_page_get_figure(VprofPage *self);

/* For a figure that needs the room. */
void vprof_page_show_table(VprofPage *self, gboolean shows);

/* `label` may be NULL. */
void vprof_page_add_control(VprofPage *self, const char *label, GtkWidget *control);
GtkWidget *vprof_page_get_controls(VprofPage *self);

/* Puts a chart that belongs beside its table there, if this width has room for both. */
void vprof_page_fit(VprofPage *self, int width);

gboolean vprof_page_lists_routines(VprofPage *self);

/* Of the selected row. NO_ID if there is none, or it is no function. */
FunctionId vprof_page_get_function(VprofPage *self);

/* What was last picked or selected, also if the page has no row for it. */
Site vprof_page_get_site(VprofPage *self);

void vprof_page_select_site(VprofPage *self, Site site);
void vprof_page_select_item(VprofPage *self, ItemId item);

void vprof_page_focus_content(VprofPage *self);

/* In its table and its chart. An empty text ends the search. */
void vprof_page_search(VprofPage *self, const char *text);

/* As it is now zoomed, sorted and opened; NULL for a page with a figure. The document borrows from
 * the page, which must be redrawn once that has been drawn at another size. */
Document *vprof_page_make_document(VprofPage *self);
void vprof_page_redraw(VprofPage *self);
