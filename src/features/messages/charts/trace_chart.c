#include "features/messages/charts/trace_chart.h"

#include "present/charts/axis.h"

#include <math.h>

#define KEY_INSET 10.0
#define KEY_GAP 16.0
#define KEY_LINE_HEIGHT 19.0
#define WIDEST_KEY_LABEL 240.0
#define WIDEST_ROW_LABEL 150.0
#define LABEL_HEIGHT 15.0
#define LABEL_GAP 8.0
#define CURSOR_HEAD 5.0

static void share_selection(Chart *chart)
{
    TraceChart *trace_chart = (TraceChart *)chart;
    trace_state_pick(trace_chart->trace_state, trace_chart->picks, chart->selected);
}

/* It does not reveal the item, since that would move the view that all share. */
static void adopt_selection(Chart *chart)
{
    const TraceChart *trace_chart = (TraceChart *)chart;
    if (trace_chart->picks != PICKS_NOTHING)
        chart->selected = trace_chart->trace_state->picked[trace_chart->picks];
}

TraceChart trace_chart_base(const ChartKind *kind, const Query *query, TraceState *trace_state,
                            Picks picks, gboolean is_over_time)
{
    TraceChart trace_chart = {chart_base(kind, query), query_tally(query), trace_state, picks};
    trace_chart.chart.viewport = is_over_time ? &trace_state->playhead.time : NULL;
    trace_chart.chart.playhead = &trace_state->playhead;
    trace_chart.chart.share_selection = share_selection;
    trace_chart.chart.adopt_selection = adopt_selection;
    return trace_chart;
}

void trace_chart_free(Chart *chart)
{
    g_free(chart);
}

ColourIndex state_colour(State state)
{
    static const ColourIndex colours[] = {COLOUR_BUSY, COLOUR_OVERHEAD, COLOUR_WAITING,
                                          COLOUR_OTHER};
    return colours[state];
}

guint trace_chart_key_of_states(KeyEntry *entries)
{
    for (State state = 0; state < STATE_COUNT; state++)
        entries[state] = (KeyEntry){state_colour(state), state_title(state)};
    return STATE_COUNT;
}

double trace_chart_draw_key(const TraceChart *trace_chart, Canvas *canvas, const KeyEntry *entries,
                            guint count, const char *note)
{
    TextStyle style = {.size = SMALL_TEXT_SIZE, .max_width = WIDEST_KEY_LABEL};
    double right = trace_chart->chart.bounds.width - TRACE_CHART_RIGHT_MARGIN;
    Point at = {KEY_INSET, KEY_LINE_HEIGHT * 0.7};

    for (guint i = 0; i < count; i++) {
        double width = SWATCH_ADVANCE + canvas_text_width(canvas, entries[i].label, style);
        if (at.x > KEY_INSET && at.x + width > right)
            at = (Point){KEY_INSET, at.y + KEY_LINE_HEIGHT};
        canvas_swatch(canvas, at, entries[i].colour);
        canvas_text(canvas, (Point){at.x + SWATCH_ADVANCE, at.y}, entries[i].label, style);
        at.x += width + KEY_GAP;
    }

    if (note != NULL) {
        style = (TextStyle){SMALL_TEXT_SIZE, ALIGN_RIGHT, .is_dim = TRUE,
                            .max_width = right - KEY_INSET};
        if (count > 0 && at.x + canvas_text_width(canvas, note, style) > right)
            at.y += KEY_LINE_HEIGHT;
        canvas_text(canvas, (Point){right, at.y}, note, style);
    }
    return round(at.y + KEY_LINE_HEIGHT);
}

static guint rows_per_label(const TraceChart *trace_chart, double height)
{
    return (guint)axis_round_step(
        fmax(LABEL_HEIGHT * trace_chart->tally->lanes->len / fmax(height, 1), 1));
}

/* The picked lane always has its label, and its neighbours give way. */
void trace_chart_draw_labels(const TraceChart *trace_chart, Canvas *canvas, Box rows)
{
    const Tally *tally = trace_chart->tally;
    LaneId picked = trace_chart->trace_state->picked[PICKS_LANE];
    double height = rows.height / tally->lanes->len;
    double picked_y = tally_keeps(tally, picked)
                          ? rows.y + (tally->by_lane[picked].row + 0.5) * height
                          : -INFINITY;
    TextStyle style = {SMALL_TEXT_SIZE, ALIGN_RIGHT, .max_width = WIDEST_ROW_LABEL};

    for (guint row = 0; row < tally->lanes->len; row += rows_per_label(trace_chart, rows.height)) {
        double y = rows.y + (row + 0.5) * height;
        if (fabs(y - picked_y) >= LABEL_HEIGHT - 1)
            canvas_text(canvas, (Point){rows.x - LABEL_GAP, y}, tally_lane(tally, row)->label,
                        style);
    }
    if (isinf(picked_y))
        return;

    const char *label = trace_lane(tally->trace, picked)->label;
    Colour fill = theme_series(canvas->theme, COLOUR_PICKED);
    Colour text = colour_for_text_on(fill);
    double width = canvas_text_width(canvas, label, style) + LABEL_GAP;
    canvas_fill_rounded(
        canvas,
        (Box){rows.x - LABEL_GAP / 2 - width, round(picked_y) - LABEL_GAP, width, 2 * LABEL_GAP},
        LABEL_GAP / 2, fill);
    style.colour = &text;
    canvas_text(canvas, (Point){rows.x - LABEL_GAP, picked_y}, label, style);
}

double trace_chart_label_width(const TraceChart *trace_chart, Canvas *canvas, double height)
{
    const Tally *tally = trace_chart->tally;
    TextStyle style = {SMALL_TEXT_SIZE, .max_width = WIDEST_ROW_LABEL};
    double widest =
        canvas_text_width(canvas, tally_lane(tally, tally->lanes->len - 1)->label, style);

    for (guint row = 0; row < tally->lanes->len; row += rows_per_label(trace_chart, height))
        widest = fmax(widest, canvas_text_width(canvas, tally_lane(tally, row)->label, style));
    return widest;
}

void trace_chart_lay_out_rows(TraceChart *trace_chart, Canvas *canvas, double top)
{
    Chart *chart = &trace_chart->chart;
    double height = fmax(chart->bounds.height - top - AXIS_BOTTOM_MARGIN, 1);
    double left =
        ceil(fmax(trace_chart_label_width(trace_chart, canvas, height) + LABEL_GAP + KEY_INSET,
                  AXIS_LEFT_MARGIN));
    chart->plot =
        (Box){left, top, fmax(chart->bounds.width - left - TRACE_CHART_RIGHT_MARGIN, 1), height};
    trace_chart_draw_labels(trace_chart, canvas, chart->plot);
}

void trace_chart_draw_time(const TraceChart *trace_chart, Canvas *canvas)
{
    const TraceState *trace_state = trace_chart->trace_state;
    Box plot = trace_chart->chart.plot;
    canvas_line(canvas, (Point){plot.x, box_bottom(plot)},
                (Point){box_right(plot), box_bottom(plot)}, canvas->theme->dim_text);
    axis_draw_time(canvas, plot, &trace_state->playhead.time);
    if (!trace_state->playhead.shows_cursor ||
        trace_state->playhead.cursor < trace_state->playhead.time.from ||
        trace_state->playhead.cursor > trace_state->playhead.time.to)
        return;

    double x = floor(trace_chart_x(trace_chart, trace_state->playhead.cursor)) + 0.5;
    canvas_line(canvas, (Point){x, plot.y}, (Point){x, box_bottom(plot)}, canvas->theme->text);
    cairo_move_to(canvas->cr, x, plot.y + 1);
    cairo_line_to(canvas->cr, x - CURSOR_HEAD, plot.y - CURSOR_HEAD);
    cairo_line_to(canvas->cr, x + CURSOR_HEAD, plot.y - CURSOR_HEAD);
    cairo_fill(canvas->cr);
}

guint32 trace_chart_row_at(const TraceChart *trace_chart, Box rows, Point point)
{
    guint count = trace_chart->tally->lanes->len;
    if (rows.height <= 0 || !box_holds(rows, point))
        return NO_ID;
    return MIN((guint)((point.y - rows.y) / rows.height * count), count - 1);
}

LaneId trace_chart_lane_at(const TraceChart *trace_chart, Point point)
{
    Box plot = trace_chart->chart.plot;
    guint32 row =
        trace_chart_row_at(trace_chart, (Box){0, plot.y, box_right(plot), plot.height}, point);
    return row != NO_ID ? tally_lane_id(trace_chart->tally, row) : NO_ID;
}

void trace_chart_step(Chart *chart, ChartStep direction)
{
    TraceChart *trace_chart = (TraceChart *)chart;
    const Tally *tally = trace_chart->tally;
    LaneId picked = trace_chart->trace_state->picked[PICKS_LANE];
    guint32 row = tally_keeps(tally, picked) ? tally->by_lane[picked].row : NO_ID;

    if (direction == CHART_STEP_LEFT || direction == CHART_STEP_RIGHT) {
        trace_chart->trace_state->playhead.step(&trace_chart->trace_state->playhead,
                                                direction == CHART_STEP_RIGHT);
    } else {
        row = direction == CHART_STEP_DOWN ? MIN(row + 1, tally->lanes->len - 1)
                                           : MIN(MAX(row, 1) - 1, tally->lanes->len - 1);
        trace_state_pick(trace_chart->trace_state, PICKS_LANE, tally_lane_id(tally, row));
        chart->selected = trace_chart->trace_state->picked[trace_chart->picks];
    }

    /* A hair to the right, so that rounding cannot show the state before. */
    if (chart->viewport != NULL)
        chart_point_at(
            chart,
            (Point){trace_chart_x(trace_chart, trace_chart->trace_state->playhead.cursor) + 1e-6,
                    trace_chart_row_middle(trace_chart, row != NO_ID ? row : 0)});
}
