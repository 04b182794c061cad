/* All messages in flight, over time. A column shows its peak, so that no burst is lost. */

#include "features/messages/charts/displays.h"

#include "features/messages/charts/area.h"
#include "features/messages/charts/bands.h"
#include "present/charts/axis.h"

#include <glib/gi18n.h>

#define TOP_MARGIN 18.0

typedef struct {
    TraceChart trace_chart;
    Measure measure;
    GPtrArray *series;
} Traffic;

static const Steps *steps_of(const Traffic *self)
{
    return g_ptr_array_index(self->series, 0);
}

static const char *title_of(const Traffic *self)
{
    return self->measure == MEASURE_BYTES ? _("Data in flight") : _("Messages in flight");
}

static void draw(Chart *chart, Canvas *canvas)
{
    const Traffic *self = (Traffic *)chart;
    const TraceChart *trace_chart = &self->trace_chart;
    chart->plot = (Box){AXIS_LEFT_MARGIN, TOP_MARGIN,
                        chart->bounds.width - AXIS_LEFT_MARGIN - TRACE_CHART_RIGHT_MARGIN,
                        chart->bounds.height - TOP_MARGIN - AXIS_BOTTOM_MARGIN};

    guint count = bands_column_count(chart->plot.width, 1);
    g_autofree double *peaks = g_new(double, count);
    for (guint i = 0; i < count; i++)
        peaks[i] = steps_peak_between(steps_of(self), bands_column_start(trace_chart, i, count),
                                      bands_column_start(trace_chart, i + 1, count));

    /* The scale is that of the whole range, so that it holds still during playback. */
    double top = axis_draw_values(canvas, chart->plot, steps_of(self)->peak,
                                  measure_unit(self->measure), title_of(self));
    area_fill(canvas, chart->plot, peaks, count, top, theme_series(canvas->theme, 0));
    trace_chart_draw_time(trace_chart, canvas);
}

static guint32 item_at(Chart *chart, Point point)
{
    return NO_ID;
}

static Readout *read_out(Chart *chart, Point point)
{
    const Traffic *self = (Traffic *)chart;
    if (!box_holds(chart->plot, point))
        return NULL;

    Readout *readout =
        readout_new(playhead_format_time(&self->trace_chart.trace_state->playhead,
                                         trace_chart_time_at(&self->trace_chart, point.x)));
    trace_chart_add_level(&self->trace_chart, readout, steps_of(self), point.x, self->measure);
    return readout;
}

static void traffic_free(Chart *chart)
{
    g_ptr_array_unref(((Traffic *)chart)->series);
    g_free(chart);
}

Chart *traffic_new(const Query *query, TraceState *trace_state, Measure measure)
{
    static const ChartKind kind = {draw, item_at, read_out, trace_chart_step, .free = traffic_free};

    Traffic self = {trace_chart_base(&kind, query, trace_state, PICKS_NOTHING, TRUE), measure,
                    pending_in_all(query_tally(query), measure)};
    return g_memdup2(&self, sizeof self);
}

void traffic_set_measure(Chart *chart, Measure measure)
{
    Traffic *self = (Traffic *)chart;
    g_ptr_array_unref(self->series);
    self->measure = measure;
    self->series = pending_in_all(self->trace_chart.tally, measure);
}
