/* Senders in rows and receivers in columns. A dot marks a message in flight at the cursor. */

#include "features/messages/charts/displays.h"

#include "features/messages/analysis/grid.h"
#include "present/charts/axis.h"

#include <glib/gi18n.h>
#include <math.h>

#define WIDEST_CELL 96.0
#define HIGHEST_CELL 64.0
#define LABEL_HEIGHT 15.0
#define LABEL_GAP 7.0
#define TITLE_ROOM 26.0
#define SCALE_WIDTH 90.0
#define FAINTEST_TINT 0.12
#define LARGEST_DOT 4.0

enum {
    MOST_DOTS = 1000,
    SCALE_STEPS = 15,
    MOST_CELLS_WITH_VALUES = 16, /* On a side. */
};

typedef struct {
    TraceChart trace_chart;
    Measure measure;
    Grid *grid;
    Flights *flights;
} Matrix;

static Box box_of(const Matrix *self, guint sender, guint receiver)
{
    Box plot = self->trace_chart.chart.plot;
    double side = self->grid->side;
    double left = round(plot.x + plot.width * receiver / side);
    double top = round(plot.y + plot.height * sender / side);
    return (Box){left, top, round(plot.x + plot.width * (receiver + 1) / side) - left,
                 round(plot.y + plot.height * (sender + 1) / side) - top};
}

static Box box_of_pair(const Matrix *self, Address from, Address to)
{
    guint32 sender = grid_position_of(self->grid, from);
    guint32 receiver = grid_position_of(self->grid, to);
    return sender != NO_ID && receiver != NO_ID ? box_of(self, sender, receiver) : (Box){0};
}

static Colour tint(const Theme *theme, double share)
{
    return colour_blend(theme->panel, theme_series(theme, 0),
                        FAINTEST_TINT + (1 - FAINTEST_TINT) * share);
}

static void draw_cell(const Matrix *self, Canvas *canvas, guint sender, guint receiver)
{
    double value = grid_cell(self->grid, sender, receiver)->value;
    Box box = box_of(self, sender, receiver);
    gboolean is_large = self->grid->side <= MOST_CELLS_WITH_VALUES;
    if (value <= 0 && !is_large)
        return;

    Colour fill =
        value > 0 ? tint(canvas->theme, value / self->grid->largest) : canvas->theme->panel;
    canvas_fill(canvas, is_large ? (Box){box.x, box.y, box.width - 1, box.height - 1} : box, fill);
    if (value <= 0 || !is_large || box.height < LABEL_HEIGHT)
        return;

    g_autofree char *label = unit_format(measure_unit(self->measure), value);
    Colour ink = colour_for_text_on(fill);
    TextStyle style = {SMALL_TEXT_SIZE, ALIGN_CENTRE, .colour = &ink};
    if (canvas_text_width(canvas, label, style) < box.width - 2)
        canvas_text(canvas, (Point){box.x + box.width / 2, box.y + box.height / 2}, label, style);
}

static void draw_flights(const Matrix *self, Canvas *canvas)
{
    g_autoptr(GArray) messages = g_array_new(FALSE, FALSE, sizeof(MessageId));
    flights_at(self->flights, nextafter(self->trace_chart.trace_state->playhead.cursor, INFINITY),
               MOST_DOTS, messages);
    canvas_set_colour(canvas, theme_series(canvas->theme, COLOUR_OVERHEAD));

    for (guint i = 0; i < messages->len; i++) {
        Message message =
            message_of(self->trace_chart.tally->trace, g_array_index(messages, MessageId, i));
        Box box = box_of_pair(self, message.from, message.to);
        double radius = fmin(fmin(box.width, box.height) / 2, LARGEST_DOT);
        double inset = fmin(fmin(box.width, box.height) / 2, 2 * LARGEST_DOT);
        cairo_arc(canvas->cr, box.x + inset, box.y + inset, radius, 0, 2 * G_PI);
        cairo_fill(canvas->cr);
    }
}

/* Returns where the plot may begin. */
static double draw_scale(const Matrix *self, Canvas *canvas)
{
    g_autofree char *largest = unit_format(measure_unit(self->measure), self->grid->largest);
    g_autofree char *title = g_strdup_printf("%s: 0", measure_title(self->measure));
    TextStyle style = {SMALL_TEXT_SIZE};
    Point at = {LABEL_GAP + 3, LABEL_HEIGHT - 2};

    canvas_text(canvas, at, title, style);
    at.x += canvas_text_width(canvas, title, style) + LABEL_GAP;
    for (int i = 0; i < SCALE_STEPS; i++)
        canvas_fill(canvas,
                    (Box){at.x + SCALE_WIDTH * i / SCALE_STEPS, at.y - SWATCH_SIZE / 2,
                          SCALE_WIDTH / SCALE_STEPS, SWATCH_SIZE},
                    tint(canvas->theme, (double)i / (SCALE_STEPS - 1)));
    canvas_text(canvas, (Point){at.x + SCALE_WIDTH + LABEL_GAP, at.y}, largest, style);
    if (!self->trace_chart.trace_state->playhead.shows_cursor)
        return 2 * LABEL_HEIGHT;

    g_autofree char *moment = playhead_format_time(&self->trace_chart.trace_state->playhead,
                                                   self->trace_chart.trace_state->playhead.cursor);
    g_autofree char *note = g_strdup_printf(_("In flight at %s"), moment);
    at = (Point){LABEL_GAP + 3, 2 * LABEL_HEIGHT + 2};
    canvas_swatch(canvas, at, COLOUR_OVERHEAD);
    canvas_text(canvas, (Point){at.x + SWATCH_ADVANCE, at.y}, note, style);
    return 3 * LABEL_HEIGHT + 3;
}

static void draw_axes(const Matrix *self, Canvas *canvas, double label_width)
{
    Box plot = self->trace_chart.chart.plot;
    const Grid *grid = self->grid;
    gboolean is_waiting = self->measure == MEASURE_WAITING;
    guint across =
        (guint)axis_round_step(fmax((label_width + LABEL_GAP) * grid->side / plot.width, 1));
    guint down = (guint)axis_round_step(fmax(LABEL_HEIGHT * grid->side / plot.height, 1));

    for (guint i = 0; i < grid->side; i++) {
        g_autofree char *label = g_strdup_printf("%d", grid_first_address(grid, i));
        Box box = box_of(self, i, i);
        if (i % across == 0)
            axis_draw_tick(canvas, plot, box.x + box.width / 2, label);
        if (i % down == 0)
            canvas_text(canvas, (Point){plot.x - LABEL_GAP, box.y + box.height / 2}, label,
                        (TextStyle){SMALL_TEXT_SIZE, ALIGN_RIGHT, .is_dim = TRUE});
    }
    axis_draw_title(canvas, plot, is_waiting ? _("Who waited") : _("Receiver"));

    cairo_save(canvas->cr);
    cairo_translate(canvas->cr, round(plot.x - label_width - TITLE_ROOM + LABEL_GAP),
                    round(plot.y + plot.height / 2));
    cairo_rotate(canvas->cr, -G_PI_2);
    canvas_text(canvas, (Point){0, 0}, is_waiting ? _("For whom") : _("Sender"),
                (TextStyle){.alignment = ALIGN_CENTRE, .is_dim = TRUE});
    cairo_restore(canvas->cr);
}

static void draw(Chart *chart, Canvas *canvas)
{
    const Matrix *self = (Matrix *)chart;
    const Grid *grid = self->grid;
    g_autofree char *last = g_strdup_printf("%d", grid_first_address(grid, grid->side - 1));
    double label_width = canvas_text_width(canvas, last, (TextStyle){SMALL_TEXT_SIZE});
    double top = draw_scale(self, canvas);
    double left = label_width + TITLE_ROOM + LABEL_GAP;

    double height =
        CLAMP(chart->bounds.height - top - AXIS_BOTTOM_MARGIN, 1, HIGHEST_CELL * grid->side);
    double room = chart->bounds.width - left - TRACE_CHART_RIGHT_MARGIN;
    double width =
        fmin(room, grid->side <= MOST_CELLS_WITH_VALUES ? WIDEST_CELL * grid->side : height);
    chart->plot = (Box){round(left + (room - width) / 2), top, width, height};

    if (grid->side > MOST_CELLS_WITH_VALUES)
        canvas_fill(canvas, chart->plot, canvas->theme->panel);
    for (guint i = 0; i < grid->side * grid->side; i++)
        draw_cell(self, canvas, i / grid->side, i % grid->side);
    if (self->trace_chart.trace_state->playhead.shows_cursor)
        draw_flights(self, canvas);
    draw_axes(self, canvas, label_width);

    if (chart->selected != NO_ID) {
        const Pair *pair = tally_pair(self->trace_chart.tally, chart->selected);
        Box box = box_of_pair(self, pair->from, pair->to);
        canvas_set_colour(canvas, canvas->theme->text);
        cairo_set_line_width(canvas->cr, 2);
        cairo_rectangle(canvas->cr, box.x, box.y, box.width - 1, box.height - 1);
        cairo_stroke(canvas->cr);
    }
}

static const GridCell *cell_at(const Matrix *self, Point point)
{
    Box plot = self->trace_chart.chart.plot;
    guint side = self->grid->side;
    if (!box_holds(plot, point))
        return NULL;
    return grid_cell(self->grid, MIN((guint)((point.y - plot.y) / plot.height * side), side - 1),
                     MIN((guint)((point.x - plot.x) / plot.width * side), side - 1));
}

static guint32 item_at(Chart *chart, Point point)
{
    const GridCell *cell = cell_at((Matrix *)chart, point);
    return cell != NULL ? cell->pair : NO_ID;
}

static Readout *read_out(Chart *chart, Point point)
{
    const Matrix *self = (Matrix *)chart;
    if (item_at(chart, point) == NO_ID)
        return NULL;

    const GridCell *cell = cell_at(self, point);
    const Pair *pair = tally_pair(self->trace_chart.tally, cell->pair);
    Readout *readout = readout_new(g_strdup_printf(_("From %d to %d"), pair->from, pair->to));
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        readout_add(readout, measure_title(measure),
                    unit_format(measure_unit(measure), pair_value(pair, measure)));
    if (cell->pair_count > 1)
        readout_add(readout, _("All pairs of this cell"),
                    unit_format(measure_unit(self->measure), cell->value));
    return readout;
}

static void step(Chart *chart, ChartStep direction)
{
    const Matrix *self = (Matrix *)chart;
    guint count = self->trace_chart.tally->pairs->len;
    gboolean goes_back = direction == CHART_STEP_LEFT || direction == CHART_STEP_UP;
    if (count == 0)
        return;

    chart->selected = MIN(goes_back ? MAX(chart->selected, 1) - 1 : chart->selected + 1, count - 1);
    const Pair *pair = tally_pair(self->trace_chart.tally, chart->selected);
    Box box = box_of_pair(self, pair->from, pair->to);
    chart_point_at(chart, (Point){box.x + box.width / 2, box.y + box.height / 2});
}

static void matrix_free(Chart *chart)
{
    grid_free(((Matrix *)chart)->grid);
    flights_free(((Matrix *)chart)->flights);
    g_free(chart);
}

Chart *matrix_new(const Query *query, TraceState *trace_state, Measure measure)
{
    static const ChartKind kind = {draw, item_at, read_out, step, .free = matrix_free};

    Matrix self = {trace_chart_base(&kind, query, trace_state, PICKS_PAIR, FALSE), measure,
                   grid_new(query_tally(query), measure), flights_new(query_tally(query))};
    return g_memdup2(&self, sizeof self);
}

void matrix_set_measure(Chart *chart, Measure measure)
{
    Matrix *self = (Matrix *)chart;
    grid_free(self->grid);
    self->measure = measure;
    self->grid = grid_new(self->trace_chart.tally, measure);
}
