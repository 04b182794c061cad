/* A spoke for each lane, as long as its load at the cursor. An even load makes a round shape. */

#include "features/messages/charts/displays.h"

#include <glib/gi18n.h>
#include <math.h>

#define LABEL_GAP 8.0
#define LABEL_HEIGHT 16.0
#define WIDEST_LABEL 90.0
#define DOT_RADIUS 3.0

enum {
    RING_COUNT = 4,
    MOST_SPOKES = 360,
    MOST_DOTS = 64,
    MOST_LABELS = 16,
    FEWEST_FOR_A_POLYGON = 3,
};

typedef struct {
    TraceChart trace_chart;
    Point centre;
    double radius;
} Kiviat;

typedef enum {
    SHAPE_WITH_OVERHEAD,
    SHAPE_BUSY,
    SHAPE_MEAN,
    SHAPE_COUNT,
} Shape;

static guint spoke_count(const Kiviat *self)
{
    return MIN(self->trace_chart.tally->lanes->len, MOST_SPOKES);
}

static guint first_row_of(const Kiviat *self, guint spoke)
{
    return (guint)((guint64)spoke * self->trace_chart.tally->lanes->len / spoke_count(self));
}

/* Clockwise from the top. */
static double angle_of(const Kiviat *self, double spoke)
{
    return 2 * G_PI * spoke / spoke_count(self) - G_PI_2;
}

static Point point_on(const Kiviat *self, guint spoke, double distance)
{
    return (Point){self->centre.x + distance * cos(angle_of(self, spoke)),
                   self->centre.y + distance * sin(angle_of(self, spoke))};
}

/* A spoke that stands for several lanes has their mean. */
static void measure(const Kiviat *self, double lengths[SHAPE_COUNT][MOST_SPOKES])
{
    const Tally *tally = self->trace_chart.tally;
    const TraceState *trace_state = self->trace_chart.trace_state;

    for (guint spoke = 0; spoke < spoke_count(self); spoke++) {
        guint end = first_row_of(self, spoke + 1);
        double scale = self->radius / (end - first_row_of(self, spoke));
        for (guint row = first_row_of(self, spoke); row < end; row++) {
            LaneId lane = tally_lane_id(tally, row);
            StateSeconds load = tally_load(tally, lane, trace_state->playhead.cursor,
                                           trace_state_load_seconds(trace_state));
            lengths[SHAPE_BUSY][spoke] += scale * load.of[STATE_BUSY];
            lengths[SHAPE_WITH_OVERHEAD][spoke] +=
                scale * (load.of[STATE_BUSY] + load.of[STATE_OVERHEAD]);
            lengths[SHAPE_MEAN][spoke] += scale * tally_share(tally, lane, STATE_BUSY);
        }
    }
}

/* One or two spokes enclose nothing, and get sectors. */
static void outline(const Kiviat *self, cairo_t *cr, const double *lengths)
{
    cairo_new_path(cr);
    for (guint spoke = 0; spoke < spoke_count(self); spoke++) {
        Point corner = point_on(self, spoke, lengths[spoke]);
        if (spoke_count(self) >= FEWEST_FOR_A_POLYGON)
            cairo_line_to(cr, corner.x, corner.y);
        else
            cairo_arc(cr, self->centre.x, self->centre.y, lengths[spoke],
                      angle_of(self, spoke - 0.5), angle_of(self, spoke + 0.5));
    }
    cairo_close_path(cr);
}

static void draw_shape(const Kiviat *self, Canvas *canvas, const double *lengths, ColourIndex index)
{
    Colour colour = theme_series(canvas->theme, index);
    outline(self, canvas->cr, lengths);
    canvas_set_colour(canvas, colour_blend(colour, canvas->theme->background, 0.4));
    cairo_fill_preserve(canvas->cr);
    canvas_set_colour(canvas, colour);
    cairo_set_line_width(canvas->cr, 2);
    cairo_set_line_join(canvas->cr, CAIRO_LINE_JOIN_ROUND);
    cairo_stroke(canvas->cr);

    for (guint spoke = 0; spoke < spoke_count(self) && spoke_count(self) <= MOST_DOTS; spoke++) {
        Point end = point_on(self, spoke, lengths[spoke]);
        cairo_arc(canvas->cr, end.x, end.y, DOT_RADIUS, 0, 2 * G_PI);
        cairo_fill(canvas->cr);
    }
}

static void draw_spoke(const Kiviat *self, Canvas *canvas, guint spoke, guint row,
                       gboolean is_picked)
{
    Colour picked = theme_series(canvas->theme, COLOUR_PICKED);
    Colour colour = is_picked ? picked : canvas->theme->dim_text;
    Point end = point_on(self, spoke, self->radius);
    cairo_set_source_rgba(canvas->cr, colour.red, colour.green, colour.blue, is_picked ? 1 : 0.3);
    cairo_move_to(canvas->cr, self->centre.x, self->centre.y);
    cairo_line_to(canvas->cr, end.x, end.y);
    cairo_stroke(canvas->cr);

    double sideways = cos(angle_of(self, spoke));
    Point at = point_on(self, spoke, self->radius + LABEL_GAP + (fabs(sideways) < 0.1 ? 3 : 0));
    TextStyle style = {SMALL_TEXT_SIZE,
                       fabs(sideways) < 0.1 ? ALIGN_CENTRE
                       : sideways > 0       ? ALIGN_LEFT
                                            : ALIGN_RIGHT,
                       .colour = is_picked ? &picked : NULL, .max_width = WIDEST_LABEL};
    canvas_text(canvas, at, tally_lane(self->trace_chart.tally, row)->label, style);
}

static void draw_grid(const Kiviat *self, Canvas *canvas)
{
    const Tally *tally = self->trace_chart.tally;
    Colour dim = canvas->theme->dim_text;
    cairo_set_line_width(canvas->cr, 1);

    for (int ring = 1; ring <= RING_COUNT; ring++) {
        double radius = self->radius * ring / RING_COUNT;
        cairo_set_source_rgba(canvas->cr, dim.red, dim.green, dim.blue, 0.3);
        cairo_arc(canvas->cr, self->centre.x, self->centre.y, radius, 0, 2 * G_PI);
        cairo_stroke(canvas->cr);
    }

    LaneId picked = self->trace_chart.trace_state->picked[PICKS_LANE];
    guint32 row = tally_keeps(tally, picked) ? tally->by_lane[picked].row : NO_ID;
    guint picked_spoke =
        row != NO_ID ? (guint)((guint64)row * spoke_count(self) / tally->lanes->len) : NO_ID;
    guint stride = (spoke_count(self) + MOST_LABELS - 1) / MOST_LABELS;

    for (guint spoke = 0; spoke + stride <= spoke_count(self); spoke += stride) {
        if (row == NO_ID || spoke + stride <= picked_spoke || spoke >= picked_spoke + stride)
            draw_spoke(self, canvas, spoke, first_row_of(self, spoke), FALSE);
    }
    if (row != NO_ID)
        draw_spoke(self, canvas, picked_spoke, row, TRUE);
}

static void lay_out(Kiviat *self, Canvas *canvas)
{
    const TraceChart *trace_chart = &self->trace_chart;
    Box bounds = trace_chart->chart.bounds;
    KeyEntry key[] = {{COLOUR_BUSY, state_title(STATE_BUSY)},
                      {COLOUR_OVERHEAD, _("With overhead")}};
    double top = trace_chart_draw_key(trace_chart, canvas, key, G_N_ELEMENTS(key),
                                      _("The rim is 100%; the dashed line is the average load"));

    g_autofree char *length =
        unit_format(UNIT_SECONDS, trace_state_load_seconds(trace_chart->trace_state));
    g_autofree char *moment = playhead_format_time(&trace_chart->trace_state->playhead,
                                                   trace_chart->trace_state->playhead.cursor);
    g_autofree char *caption = g_strdup_printf(_("Load in the %s around %s"), length, moment);
    canvas_text(canvas, (Point){bounds.width / 2, bounds.height - LABEL_HEIGHT}, caption,
                (TextStyle){.alignment = ALIGN_CENTRE, .is_dim = TRUE, .max_width = bounds.width});

    double height = bounds.height - top - 2 * LABEL_HEIGHT;
    double label_width = fmin(trace_chart_label_width(trace_chart, canvas, height), WIDEST_LABEL);
    self->centre = (Point){bounds.width / 2, top + height / 2};
    self->radius =
        fmax(fmin(height / 2 - LABEL_HEIGHT, bounds.width / 2 - label_width - 2 * LABEL_GAP), 1);
}

static void draw(Chart *chart, Canvas *canvas)
{
    Kiviat *self = (Kiviat *)chart;
    double lengths[SHAPE_COUNT][MOST_SPOKES] = {0};
    lay_out(self, canvas);
    measure(self, lengths);

    draw_shape(self, canvas, lengths[SHAPE_WITH_OVERHEAD], COLOUR_OVERHEAD);
    draw_shape(self, canvas, lengths[SHAPE_BUSY], COLOUR_BUSY);
    draw_grid(self, canvas);

    outline(self, canvas->cr, lengths[SHAPE_MEAN]);
    canvas_set_colour(canvas, canvas->theme->text);
    cairo_set_dash(canvas->cr, (double[]){4, 3}, 2, 0);
    cairo_stroke(canvas->cr);
    cairo_set_dash(canvas->cr, NULL, 0, 0);
}

static guint32 item_at(Chart *chart, Point point)
{
    const Kiviat *self = (Kiviat *)chart;
    Point offset = {point.x - self->centre.x, point.y - self->centre.y};
    if (hypot(offset.x, offset.y) > self->radius + LABEL_HEIGHT)
        return NO_ID;

    double turns = atan2(offset.x, -offset.y) / (2 * G_PI) + 1;
    guint spoke = (guint)lround(turns * spoke_count(self)) % spoke_count(self);
    return tally_lane_id(self->trace_chart.tally, first_row_of(self, spoke));
}

static Readout *read_out(Chart *chart, Point point)
{
    const TraceChart *trace_chart = (TraceChart *)chart;
    LaneId lane = item_at(chart, point);
    if (lane == NO_ID)
        return NULL;

    StateSeconds load =
        tally_load(trace_chart->tally, lane, trace_chart->trace_state->playhead.cursor,
                   trace_state_load_seconds(trace_chart->trace_state));
    Readout *readout = readout_new(g_strdup(trace_lane(trace_chart->tally->trace, lane)->label));
    for (State state = 0; state < STATE_COUNT; state++)
        readout_add_coloured(readout, state_colour(state), state_title(state),
                             unit_format(UNIT_SHARE, load.of[state]));
    readout_add(readout, _("Busy on average"),
                unit_format(UNIT_SHARE, tally_share(trace_chart->tally, lane, STATE_BUSY)));
    return readout;
}

Chart *kiviat_new(const Query *query, TraceState *trace_state)
{
    static const ChartKind kind = {draw, item_at, read_out, trace_chart_step,
                                   .free = trace_chart_free};

    Kiviat self = {trace_chart_base(&kind, query, trace_state, PICKS_LANE, FALSE)};
    return g_memdup2(&self, sizeof self);
}
