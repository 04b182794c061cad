/* Shows any chart, and drives it by pointer, wheel and keyboard.
 * "picked" is emitted when the user has changed the selection, "activated" on a double click or
 * Enter. */
#pragma once

#include "present/charts/chart.h"

#include <gtk/gtk.h>

#define VPROF_TYPE_CHART_VIEW (vprof_chart_view_get_type())
G_DECLARE_FINAL_TYPE(VprofChartView, vprof_chart_view, VPROF, CHART_VIEW, GtkDrawingArea)

/* Takes over the chart. */
VprofChartView *vprof_chart_view_new(Chart *chart, const char *accessible_name);

/* Queue a draw after changing it. */
Chart *vprof_chart_view_get_chart(VprofChartView *self);

/* For a chart in a page that scrolls, where the wheel must go on scrolling. */
void vprof_chart_view_leave_wheel_alone(VprofChartView *self);
