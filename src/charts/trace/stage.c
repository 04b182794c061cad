#include "charts/trace/stage.h"

#include "charts/axis.h"

#include <math.h>

#define KEY_INSET 10.0
#define KEY_GAP 16.0
#define KEY_LINE_HEIGHT 19.0
#define WIDEST_KEY_LABEL 240.0
#define WIDEST_ROW_LABEL 150.0
#define LABEL_HEIGHT 15.0
#define LABEL_GAP 8.0
#define CURSOR_HEAD 5.0

Stage stage_base(const ChartKind *kind, const Analysis *analysis, Scene *scene, Picks picks,
                 gboolean is_over_time)
{
    Stage stage = {chart_base(kind, analysis), analysis->tally, scene, picks};
    stage.chart.viewport = is_over_time ? &scene->time : NULL;
    return stage;
}

void stage_free(Chart *chart)
{
    g_free(chart);
}

ColourIndex state_colour(State state)
{
    static const ColourIndex colours[] = {COLOUR_BUSY, COLOUR_OVERHEAD, COLOUR_WAITING,
                                          COLOUR_OTHER};
    return colours[state];
}

guint stage_key_of_states(KeyEntry *entries)
{
    for (State state = 0; state < STATE_COUNT; state++)
        entries[state] = (KeyEntry){state_colour(state), state_title(state)};
    return STATE_COUNT;
}

double stage_draw_key(const Stage *stage, Canvas *canvas, const KeyEntry *entries, guint count,
                      const char *note)
{
    TextStyle style = {.size = SMALL_TEXT_SIZE, .max_width = WIDEST_KEY_LABEL};
    double right = stage->chart.bounds.width - STAGE_RIGHT_MARGIN;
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

static guint rows_per_label(const Stage *stage, double height)
{
    return (guint)axis_round_step(
        fmax(LABEL_HEIGHT * stage->tally->lanes->len / fmax(height, 1), 1));
}

/* The picked lane always has its label, and its neighbours give way. */
void stage_draw_labels(const Stage *stage, Canvas *canvas, Box rows)
{
    const Tally *tally = stage->tally;
    LaneId picked = stage->scene->picked[PICKS_LANE];
    double height = rows.height / tally->lanes->len;
    double picked_y = tally_keeps(tally, picked)
                          ? rows.y + (tally->by_lane[picked].row + 0.5) * height
                          : -INFINITY;
    TextStyle style = {SMALL_TEXT_SIZE, ALIGN_RIGHT, .max_width = WIDEST_ROW_LABEL};

    for (guint row = 0; row < tally->lanes->len; row += rows_per_label(stage, rows.height)) {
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

double stage_label_width(const Stage *stage, Canvas *canvas, double height)
{
    const Tally *tally = stage->tally;
    TextStyle style = {SMALL_TEXT_SIZE, .max_width = WIDEST_ROW_LABEL};
    double widest =
        canvas_text_width(canvas, tally_lane(tally, tally->lanes->len - 1)->label, style);

    for (guint row = 0; row < tally->lanes->len; row += rows_per_label(stage, height))
        widest = fmax(widest, canvas_text_width(canvas, tally_lane(tally, row)->label, style));
    return widest;
}

void stage_lay_out_rows(Stage *stage, Canvas *canvas, double top)
{
    Chart *chart = &stage->chart;
    double height = fmax(chart->bounds.height - top - AXIS_BOTTOM_MARGIN, 1);
    double left = ceil(
        fmax(stage_label_width(stage, canvas, height) + LABEL_GAP + KEY_INSET, AXIS_LEFT_MARGIN));
    chart->plot =
        (Box){left, top, fmax(chart->bounds.width - left - STAGE_RIGHT_MARGIN, 1), height};
    stage_draw_labels(stage, canvas, chart->plot);
}

void stage_draw_time(const Stage *stage, Canvas *canvas)
{
    const Scene *scene = stage->scene;
    Box plot = stage->chart.plot;
    canvas_line(canvas, (Point){plot.x, box_bottom(plot)},
                (Point){box_right(plot), box_bottom(plot)}, canvas->theme->dim_text);
    axis_draw_time(canvas, plot, &scene->time);
    if (!scene->shows_cursor || scene->cursor < scene->time.from || scene->cursor > scene->time.to)
        return;

    double x = floor(stage_x(stage, scene->cursor)) + 0.5;
    canvas_line(canvas, (Point){x, plot.y}, (Point){x, box_bottom(plot)}, canvas->theme->text);
    cairo_move_to(canvas->cr, x, plot.y + 1);
    cairo_line_to(canvas->cr, x - CURSOR_HEAD, plot.y - CURSOR_HEAD);
    cairo_line_to(canvas->cr, x + CURSOR_HEAD, plot.y - CURSOR_HEAD);
    cairo_fill(canvas->cr);
}

guint32 stage_row_at(const Stage *stage, Box rows, Point point)
{
    guint count = stage->tally->lanes->len;
    if (rows.height <= 0 || !box_holds(rows, point))
        return NO_ID;
    return MIN((guint)((point.y - rows.y) / rows.height * count), count - 1);
}

LaneId stage_lane_at(const Stage *stage, Point point)
{
    Box plot = stage->chart.plot;
    guint32 row = stage_row_at(stage, (Box){0, plot.y, box_right(plot), plot.height}, point);
    return row != NO_ID ? tally_lane_id(stage->tally, row) : NO_ID;
}

void stage_step(Chart *chart, ChartStep direction)
{
    Stage *stage = (Stage *)chart;
    const Tally *tally = stage->tally;
    LaneId picked = stage->scene->picked[PICKS_LANE];
    guint32 row = tally_keeps(tally, picked) ? tally->by_lane[picked].row : NO_ID;

    if (direction == CHART_STEP_LEFT || direction == CHART_STEP_RIGHT) {
        scene_step(stage->scene, direction == CHART_STEP_RIGHT);
    } else {
        row = direction == CHART_STEP_DOWN ? MIN(row + 1, tally->lanes->len - 1)
                                           : MIN(MAX(row, 1) - 1, tally->lanes->len - 1);
        scene_pick(stage->scene, PICKS_LANE, tally_lane_id(tally, row));
        chart->selected = stage->scene->picked[stage->picks];
    }

    /* A hair to the right, so that rounding cannot show the state before. */
    if (chart->viewport != NULL)
        chart_point_at(chart, (Point){stage_x(stage, stage->scene->cursor) + 1e-6,
                                      stage_row_middle(stage, row != NO_ID ? row : 0)});
}
