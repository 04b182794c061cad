/* What has been sent to each lane and not yet received by it, over time. */

#include "features/messages/charts/displays.h"

#include "features/messages/charts/bands.h"

#include <glib/gi18n.h>
#include <math.h>

#define ROW_GAP 5.0
#define THINNEST_SPACED_ROW 12.0
#define LEAST_VISIBLE_SHARE 0.06

typedef struct {
    TraceChart trace_chart;
    Measure measure;
    GPtrArray *series; /* By row. */
    double peak;
} Queues;

static void fill_columns(gconstpointer data, guint row, BandColumn *columns, guint count)
{
    const Queues *self = data;

    for (guint i = 0; i < count && self->peak > 0; i++) {
        double peak = steps_peak_between(self->series->pdata[row],
                                         bands_column_start(&self->trace_chart, i, count),
                                         bands_column_start(&self->trace_chart, i + 1, count));
        columns[i].shares[0] = peak > 0 ? fmax(peak / self->peak, LEAST_VISIBLE_SHARE) : 0;
    }
}

static void draw(Chart *chart, Canvas *canvas)
{
    Queues *self = (Queues *)chart;
    TraceChart *trace_chart = &self->trace_chart;
    g_autofree char *peak = unit_format(measure_unit(self->measure), self->peak);
    g_autofree char *note = g_strdup_printf(_("A full row is %s"), peak);
    KeyEntry key = {0, self->measure == MEASURE_BYTES ? _("Data not yet received")
                                                      : _("Messages not yet received")};
    trace_chart_lay_out_rows(trace_chart, canvas,
                             trace_chart_draw_key(trace_chart, canvas, &key, 1, note));

    double height = trace_chart_row_height(trace_chart);
    gboolean is_spaced = height >= THINNEST_SPACED_ROW;
    double thickness = is_spaced ? floor(height - ROW_GAP) : ceil(height);
    bands_draw(trace_chart, canvas, thickness, fill_columns, self);

    for (guint row = 0; is_spaced && row < trace_chart->tally->lanes->len; row++) {
        double y = round(trace_chart_row_middle(trace_chart, row) - thickness / 2) + thickness;
        canvas_line(canvas, (Point){chart->plot.x, y}, (Point){box_right(chart->plot), y},
                    canvas->theme->other);
    }
    trace_chart_draw_time(trace_chart, canvas);
}

static guint32 item_at(Chart *chart, Point point)
{
    return trace_chart_lane_at((TraceChart *)chart, point);
}

static Readout *read_out(Chart *chart, Point point)
{
    const Queues *self = (Queues *)chart;
    const TraceChart *trace_chart = &self->trace_chart;
    guint32 row = trace_chart_row_at(trace_chart, chart->plot, point);
    if (row == NO_ID)
        return NULL;

    g_autofree char *moment = playhead_format_time(&trace_chart->trace_state->playhead,
                                                   trace_chart_time_at(trace_chart, point.x));
    Readout *readout = readout_new(
        g_strdup_printf(_("%s at %s"), tally_lane(trace_chart->tally, row)->label, moment));
    trace_chart_add_level(trace_chart, readout, self->series->pdata[row], point.x, self->measure);
    return readout;
}

static void take_series(Queues *self, GPtrArray *series)
{
    self->series = series;
    self->peak = 0;
    for (guint row = 0; row < series->len; row++)
        self->peak = fmax(self->peak, ((const Steps *)series->pdata[row])->peak);
}

static void queues_free(Chart *chart)
{
    g_ptr_array_unref(((Queues *)chart)->series);
    g_free(chart);
}

Chart *queues_new(const Query *query, TraceState *trace_state, GPtrArray *lengths)
{
    static const ChartKind kind = {draw, item_at, read_out, trace_chart_step, .free = queues_free};

    Queues self = {trace_chart_base(&kind, query, trace_state, PICKS_LANE, TRUE), MEASURE_MESSAGES};
    take_series(&self, g_ptr_array_ref(lengths));
    return g_memdup2(&self, sizeof self);
}

void queues_set_measure(Chart *chart, Measure measure)
{
    Queues *self = (Queues *)chart;
    if (measure == self->measure)
        return;

    g_ptr_array_unref(self->series);
    self->measure = measure;
    take_series(self, pending_by_receiver(self->trace_chart.tally, measure));
}
