/* ParaGraph's Utilization Count, and beside it its Utilization Summary. */

#include "features/messages/charts/displays.h"

#include "features/messages/analysis/concurrency.h"
#include "features/messages/charts/area.h"
#include "features/messages/charts/bands.h"
#include "present/charts/axis.h"

#include <glib/gi18n.h>
#include <math.h>

#define NARROWEST_WITH_SUMMARY 620.0
#define SUMMARY_WIDTH 150.0
#define SUMMARY_GAP 34.0
#define THICKEST_SUMMARY_BAR 26.0

typedef struct {
    TraceChart trace_chart;
    Box summary; /* Empty where there is no room. */
} Utilization;

/* For each state, how many lanes are in it or in one before it, on average over each column. */
static void count_lanes(const TraceChart *trace_chart, guint count, double *stacked)
{
    double length = viewport_span(&trace_chart->trace_state->playhead.time) / count;

    for (guint row = 0; row < trace_chart->tally->lanes->len; row++) {
        const Lane *lane = tally_lane(trace_chart->tally, row);
        StateSeconds before =
            lane_seconds_until(lane, trace_chart->trace_state->playhead.time.from);

        for (guint i = 0; i < count; i++) {
            StateSeconds until =
                lane_seconds_until(lane, bands_column_start(trace_chart, i + 1, count));
            double sum = 0;
            for (State state = 0; state < STATE_COUNT; state++) {
                sum += (until.of[state] - before.of[state]) / length;
                stacked[state * count + i] += sum;
            }
            before = until;
        }
    }
}

static void draw_counts(const TraceChart *trace_chart, Canvas *canvas)
{
    Box plot = trace_chart->chart.plot;
    guint lane_count = trace_chart->tally->lanes->len;
    guint count = bands_column_count(plot.width, lane_count);
    g_autofree double *stacked = g_new0(double, STATE_COUNT *count);
    count_lanes(trace_chart, count, stacked);

    double top = axis_draw_values(canvas, plot, lane_count, UNIT_COUNT, _("Processes"));
    for (int state = STATE_COUNT - 1; state >= 0; state--)
        area_fill(canvas, plot, stacked + state * count, count, top,
                  theme_series(canvas->theme, state_colour(state)));
    trace_chart_draw_time(trace_chart, canvas);
}

static void draw_summary(const Utilization *self, Canvas *canvas)
{
    const Tally *tally = self->trace_chart.tally;
    Box box = self->summary;
    guint bar_count = (guint)CLAMP(box.height, 1, tally->lanes->len);
    double height = box.height / bar_count;
    double thickness = height < 4 ? ceil(height) : floor(fmin(0.74 * height, THICKEST_SUMMARY_BAR));

    for (guint bar = 0; bar < bar_count; bar++) {
        LaneId lane = tally_lane_id(tally, (guint)((guint64)bar * tally->lanes->len / bar_count));
        double y = round(box.y + (bar + 0.5) * height - thickness / 2);
        double reached = 0;
        for (State state = 0; state < STATE_COUNT; state++) {
            double left = round(box.x + reached * box.width);
            reached += tally_share(tally, lane, state);
            canvas_fill(canvas,
                        (Box){left, y, round(box.x + reached * box.width) - left, thickness},
                        theme_series(canvas->theme, state_colour(state)));
        }
    }

    trace_chart_draw_labels(&self->trace_chart, canvas, box);
    for (int half = 0; half <= 2; half++) {
        g_autofree char *label = g_strdup_printf("%d", 50 * half);
        axis_draw_tick(canvas, box, box.x + box.width * half / 2, label);
    }
    axis_draw_title(canvas, box, _("Share of its time (%)"));
}

static void draw(Chart *chart, Canvas *canvas)
{
    Utilization *self = (Utilization *)chart;
    KeyEntry key[STATE_COUNT];
    double top =
        trace_chart_draw_key(&self->trace_chart, canvas, key, trace_chart_key_of_states(key), NULL);
    double height = fmax(chart->bounds.height - top - AXIS_BOTTOM_MARGIN, 1);
    double right = chart->bounds.width - TRACE_CHART_RIGHT_MARGIN;

    self->summary = (Box){0};
    if (chart->bounds.width >= NARROWEST_WITH_SUMMARY) {
        self->summary = (Box){right - SUMMARY_WIDTH, top, SUMMARY_WIDTH, height};
        right -= SUMMARY_WIDTH + SUMMARY_GAP +
                 trace_chart_label_width(&self->trace_chart, canvas, height);
        draw_summary(self, canvas);
    }
    chart->plot = (Box){AXIS_LEFT_MARGIN, top, round(right) - AXIS_LEFT_MARGIN, height};
    draw_counts(&self->trace_chart, canvas);
}

static guint32 item_at(Chart *chart, Point point)
{
    const Utilization *self = (Utilization *)chart;
    guint32 row = trace_chart_row_at(&self->trace_chart, self->summary, point);
    return row != NO_ID ? tally_lane_id(self->trace_chart.tally, row) : NO_ID;
}

static Readout *read_out(Chart *chart, Point point)
{
    const TraceChart *trace_chart = (TraceChart *)chart;
    const Tally *tally = trace_chart->tally;
    if (item_at(chart, point) != NO_ID)
        return trace_chart_read_out_sums(trace_chart, item_at(chart, point));
    if (!box_holds(chart->plot, point))
        return NULL;

    double time = trace_chart_time_at(trace_chart, point.x);
    Readout *readout = readout_new(playhead_format_time(&trace_chart->trace_state->playhead, time));
    for (State state = 0; state < STATE_COUNT; state++)
        readout_add_coloured(readout, state_colour(state), state_title(state),
                             unit_format(UNIT_COUNT, concurrency_at(tally, state, time)));
    return readout;
}

Chart *utilization_new(const Query *query, TraceState *trace_state)
{
    static const ChartKind kind = {draw, item_at, read_out, trace_chart_step,
                                   .free = trace_chart_free};

    Utilization self = {trace_chart_base(&kind, query, trace_state, PICKS_LANE, TRUE)};
    return g_memdup2(&self, sizeof self);
}
