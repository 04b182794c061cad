/* ParaGraph's Concurrency Profile. */

#include "features/messages/charts/displays.h"

#include "features/messages/analysis/concurrency.h"
#include "present/charts/axis.h"

#include <glib/gi18n.h>
#include <math.h>

#define WIDEST_BAR 90.0
#define TICK_SPACING 44.0
#define NARROWEST_LABELLED_SLOT 48.0
#define LABEL_RISE 9.0

typedef struct {
    TraceChart trace_chart;
    GArray *seconds;
} Concurrency;

static double share_with(const Concurrency *self, guint count)
{
    double elapsed = tally_elapsed(self->trace_chart.tally);
    return elapsed > 0 ? g_array_index(self->seconds, StateSeconds, count).of[STATE_BUSY] / elapsed
                       : 0;
}

static double slot_width(const Concurrency *self)
{
    return self->trace_chart.chart.plot.width / self->seconds->len;
}

static double middle_of(const Concurrency *self, guint count)
{
    return self->trace_chart.chart.plot.x + (count + 0.5) * slot_width(self);
}

static void draw_bar(const Concurrency *self, Canvas *canvas, guint count, double top)
{
    const Chart *chart = &self->trace_chart.chart;
    double width = CLAMP(0.7 * slot_width(self), 1, WIDEST_BAR);
    double height = chart->plot.height * share_with(self, count) / top;
    Box bar = {middle_of(self, count) - width / 2, box_bottom(chart->plot) - height, width, height};
    if (height <= 0)
        return;

    canvas_fill(
        canvas, bar,
        theme_series(canvas->theme, count == chart->selected ? COLOUR_PICKED : COLOUR_BUSY));
    if (slot_width(self) < NARROWEST_LABELLED_SLOT)
        return;

    g_autofree char *label = unit_format(UNIT_SHARE, share_with(self, count));
    TextStyle style = {SMALL_TEXT_SIZE, ALIGN_CENTRE};
    double room = canvas_text_width(canvas, label, style) + LABEL_RISE;
    canvas_fill(canvas,
                (Box){middle_of(self, count) - room / 2, bar.y - 2 * LABEL_RISE + 2, room,
                      2 * LABEL_RISE - 4},
                canvas->theme->background);
    canvas_text(canvas, (Point){middle_of(self, count), bar.y - LABEL_RISE}, label, style);
}

static void draw(Chart *chart, Canvas *canvas)
{
    const Concurrency *self = (Concurrency *)chart;
    const TraceChart *trace_chart = &self->trace_chart;
    guint now =
        concurrency_at(trace_chart->tally, STATE_BUSY, trace_chart->trace_state->playhead.cursor);
    g_autofree char *moment = playhead_format_time(&trace_chart->trace_state->playhead,
                                                   trace_chart->trace_state->playhead.cursor);
    g_autofree char *note = g_strdup_printf(
        ngettext("Shaded: at %s, %u process is busy", "Shaded: at %s, %u processes are busy", now),
        moment, now);

    double top =
        trace_chart_draw_key(trace_chart, canvas, NULL, 0,
                             trace_chart->trace_state->playhead.shows_cursor ? note : NULL) +
        LABEL_RISE;
    chart->plot = (Box){AXIS_LEFT_MARGIN, top,
                        chart->bounds.width - AXIS_LEFT_MARGIN - TRACE_CHART_RIGHT_MARGIN,
                        fmax(chart->bounds.height - top - AXIS_BOTTOM_MARGIN, 1)};
    if (trace_chart->trace_state->playhead.shows_cursor)
        canvas_fill(canvas,
                    (Box){middle_of(self, now) - slot_width(self) / 2, top,
                          fmax(slot_width(self), 2), chart->plot.height},
                    canvas->theme->grid);

    double largest = 0;
    for (guint count = 0; count < self->seconds->len; count++)
        largest = fmax(largest, share_with(self, count));
    double highest =
        axis_draw_values(canvas, chart->plot, largest, UNIT_SHARE, _("Share of the time"));

    guint tick_step = (guint)axis_round_step(fmax(TICK_SPACING / slot_width(self), 1));
    for (guint count = 0; count < self->seconds->len; count++)
        draw_bar(self, canvas, count, highest);
    for (guint count = 0; count < self->seconds->len; count += tick_step) {
        g_autofree char *label = unit_format(UNIT_COUNT, count);
        axis_draw_tick(canvas, chart->plot, middle_of(self, count), label);
    }
    axis_draw_title(canvas, chart->plot, _("Processes busy at once"));
}

static guint32 item_at(Chart *chart, Point point)
{
    const Concurrency *self = (Concurrency *)chart;
    if (!box_holds(chart->plot, point))
        return NO_ID;
    return MIN((guint)((point.x - chart->plot.x) / slot_width(self)), self->seconds->len - 1);
}

static Readout *read_out(Chart *chart, Point point)
{
    const Concurrency *self = (Concurrency *)chart;
    guint32 count = item_at(chart, point);
    if (count == NO_ID)
        return NULL;

    Readout *readout = readout_new(
        g_strdup_printf(ngettext("Exactly %u process", "Exactly %u processes", count), count));
    for (State state = 0; state < STATE_COUNT; state++)
        readout_add_coloured(
            readout, state_colour(state), state_title(state),
            trace_chart_format_part(g_array_index(self->seconds, StateSeconds, count).of[state],
                                    tally_elapsed(self->trace_chart.tally)));
    return readout;
}

static void step(Chart *chart, ChartStep direction)
{
    const Concurrency *self = (Concurrency *)chart;
    gboolean goes_down = direction == CHART_STEP_LEFT || direction == CHART_STEP_UP;
    guint32 count = goes_down ? MAX(chart->selected, 1) - 1 : chart->selected + 1;

    chart->selected = MIN(count, self->seconds->len - 1);
    chart_point_at(chart, (Point){middle_of(self, chart->selected), chart->plot.y});
}

static void concurrency_free(Chart *chart)
{
    g_array_unref(((Concurrency *)chart)->seconds);
    g_free(chart);
}

Chart *concurrency_new(const Query *query, TraceState *trace_state, GArray *seconds)
{
    static const ChartKind kind = {draw, item_at, read_out, step, .free = concurrency_free};

    Concurrency self = {trace_chart_base(&kind, query, trace_state, PICKS_NOTHING, FALSE),
                        g_array_ref(seconds)};
    return g_memdup2(&self, sizeof self);
}
