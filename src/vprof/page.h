/* A view in the window: its chart and its table, which share one selection, under a bar of
 * controls. "picked" is emitted when the user changes that selection. */
#pragma once

#include "report/views.h"
#include "vprof/chart_view.h"
#include "vprof/table_view.h"

#define VPROF_TYPE_PAGE (vprof_page_get_type())
G_DECLARE_FINAL_TYPE(VprofPage, vprof_page, VPROF, PAGE, GtkBox)

/* Shows what the view composes for the window. Borrows the analysis. */
VprofPage *vprof_page_new(const View *view, const Analysis *analysis, const ViewOptions *options);

/* NULL if the view has none. */
VprofChartView *vprof_page_get_chart_view(VprofPage *self);
VprofTableView *vprof_page_get_table_view(VprofPage *self);

void vprof_page_replace_table(VprofPage *self, Table *table);

/* `label` may be NULL. */
void vprof_page_add_control(VprofPage *self, const char *label, GtkWidget *control);

/* NO_ID if the selection is empty, or no function. */
FunctionId vprof_page_get_function(VprofPage *self);
void vprof_page_select_function(VprofPage *self, FunctionId function);
void vprof_page_select_item(VprofPage *self, ItemId item);

void vprof_page_focus_content(VprofPage *self);

/* FALSE if the page has no search. */
gboolean vprof_page_focus_search(VprofPage *self);

/* As it is now zoomed, sorted and opened. The document borrows from the page. */
Document *vprof_page_make_document(VprofPage *self);
