/* The timeline under every view. Dragging across it or picking its rows edits a copy of the run's
 * filter, and then "edited" is emitted. */
#pragma once

#include "apps/vprof/run/run.h"
#include "present/charts/timeline_chart.h"

#include <gtk/gtk.h>

#define VPROF_TYPE_TIMELINE_VIEW (vprof_timeline_view_get_type())
G_DECLARE_FINAL_TYPE(VprofTimelineView, vprof_timeline_view, VPROF, TIMELINE_VIEW, GtkBox)

/* Keeps its zoom and its place among the rows. */
void vprof_timeline_view_show(VprofTimelineView *self, Run *run, gboolean shows_threads);

const Filter *vprof_timeline_view_get_filter(VprofTimelineView *self);
void vprof_timeline_view_set_filter(VprofTimelineView *self, const Filter *filter);

const TimelineChart *vprof_timeline_view_get_chart(VprofTimelineView *self);

/* Asks for the height that shows its rows, within a small part of the window's. */
void vprof_timeline_view_fit(VprofTimelineView *self, int window_height);
