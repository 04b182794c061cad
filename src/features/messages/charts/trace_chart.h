/* What the charts of a trace are built on: a key at the top, and for most a row for each lane, the
 * time axis and the cursor. */
#pragma once

#include "features/messages/charts/trace_state.h"
#include "present/charts/chart.h"

typedef struct {
    Chart chart;
    const Tally *tally;
    TraceState *trace_state;
    Picks picks;
} TraceChart;

typedef struct {
    ColourIndex colour;
    const char *label;
} KeyEntry;

enum {
    COLOUR_BUSY = COLOUR_WORKING,
    COLOUR_OVERHEAD = COLOUR_IN_MPI,
    COLOUR_PICKED = 2,
    COLOUR_CRITICAL = 8,
    COLOUR_UNMATCHED = 6,
};

#define TRACE_CHART_RIGHT_MARGIN 18.0

/* If `is_over_time`, it zooms with the trace state. */
TraceChart trace_chart_base(const ChartKind *kind, const Query *query, TraceState *trace_state,
                            Picks picks, gboolean is_over_time);

/* For a chart that owns nothing else. */
void trace_chart_free(Chart *chart);

ColourIndex state_colour(State state);

/* Fills in STATE_COUNT entries, and returns that number. */
guint trace_chart_key_of_states(KeyEntry *entries);

/* With a dim note at the right, if there is one and it fits. Returns where the plot may begin. */
double trace_chart_draw_key(const TraceChart *trace_chart, Canvas *canvas, const KeyEntry *entries,
                            guint count, const char *note);

/* Places the plot below `top`, and draws the lanes' labels beside it. */
void trace_chart_lay_out_rows(TraceChart *trace_chart, Canvas *canvas, double top);

/* The axis and the cursor, over whatever has been plotted. */
void trace_chart_draw_time(const TraceChart *trace_chart, Canvas *canvas);

/* For rows in a place of the caller's. Outside it there is only NO_ID. */
double trace_chart_label_width(const TraceChart *trace_chart, Canvas *canvas, double height);
void trace_chart_draw_labels(const TraceChart *trace_chart, Canvas *canvas, Box rows);
guint32 trace_chart_row_at(const TraceChart *trace_chart, Box rows, Point point);

/* The lane whose row or label is there, or NO_ID. */
LaneId trace_chart_lane_at(const TraceChart *trace_chart, Point point);

/* Left and right move the cursor, and up and down pick a lane. */
void trace_chart_step(Chart *chart, ChartStep direction);

/* What the lane is doing at that time. */
Readout *trace_chart_read_out_lane(const TraceChart *trace_chart, LaneId lane, double time);

/* Its name, its caller and its line, as far as they are known. */
void trace_chart_add_site(Readout *readout, const char *label, const TraceSite *site);

/* How its time in the whole range divides. */
Readout *trace_chart_read_out_sums(const TraceChart *trace_chart, LaneId lane);

/* The level at `x`, and that pixel's peak if it is higher. */
void trace_chart_add_level(const TraceChart *trace_chart, Readout *readout, const Steps *steps,
                           double x, Measure measure);

/* As "1.24 s (38.0%)". */
char *trace_chart_format_part(double seconds, double whole);

static inline double trace_chart_x(const TraceChart *trace_chart, double time)
{
    return viewport_x(&trace_chart->trace_state->playhead.time, trace_chart->chart.plot, time);
}

static inline double trace_chart_time_at(const TraceChart *trace_chart, double x)
{
    return viewport_value(&trace_chart->trace_state->playhead.time, trace_chart->chart.plot, x);
}

static inline double trace_chart_row_height(const TraceChart *trace_chart)
{
    return trace_chart->chart.plot.height / trace_chart->tally->lanes->len;
}

static inline double trace_chart_row_middle(const TraceChart *trace_chart, guint row)
{
    return trace_chart->chart.plot.y + (row + 0.5) * trace_chart_row_height(trace_chart);
}
