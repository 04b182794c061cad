/* The timeline: a row of work and waiting for each process or thread, with what the filter leaves
 * out veiled. Its items are the positions of its rows. */
#pragma once

#include "present/charts/chart.h"
#include "query/timeline.h"

#define TIMELINE_ROW_HEIGHT 16.0
#define TIMELINE_AXIS_HEIGHT 24.0

typedef struct {
    Chart chart;
    const Timeline *timeline;
    Timeline *own_timeline;
    const Filter *filter; /* The one that is shown; at first the query's. */
    GPtrArray *rows;      /* The TimelineRows that are shown. */
    guint first_row;      /* Those before it are scrolled away. */
    double row_height;    /* As last drawn. */
    double cursor;        /* The keyboard's place in time, or NAN. */
    Viewport seconds;
} TimelineChart;

/* Borrows the timeline. */
TimelineChart *timeline_chart_new(const Timeline *timeline, gboolean shows_threads);

/* With a timeline of its own. `height` is set to what suits it. */
Chart *timeline_chart_new_for_paper(const Query *query, double *height);

/* The height at which that many rows are in view. */
static inline double timeline_chart_height_for(guint row_count)
{
    return (row_count + 0.25) * TIMELINE_ROW_HEIGHT + TIMELINE_AXIS_HEIGHT;
}

guint timeline_chart_rows_fitting(double height);

/* The nearest row in view. */
guint timeline_chart_row_at(const TimelineChart *chart, double y);

/* Within the run, and as round as it can be without moving by a pixel. */
double timeline_chart_time_at(const TimelineChart *chart, double x);
