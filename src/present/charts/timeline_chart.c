#include "present/charts/timeline_chart.h"

#include "present/charts/axis.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOMENTS_IN_VIEW 100.0
#define LABELS_WIDTH 190.0
#define MARGIN 10.0
#define TOP_MARGIN (TIMELINE_ROW_HEIGHT / 4)
#define THREAD_INDENT 12.0
#define TALLEST_ROW 40.0
#define ROW_GAP 2.0
#define NARROWEST_COLUMN 2.0
#define VEIL_OPACITY 0.72
#define LEGEND_GAP 8.0

enum {
    FEWEST_SPANS_IN_VIEW = 16,
    MOST_ROWS_ON_PAPER = 17,
};

static const struct {
    const char *title;
    ColourIndex colour;
} layers[TIMELINE_LAYER_COUNT] = {
    [ACTIVITY_WORKING] = {N_("Work"), 0},
    [ACTIVITY_IN_MPI] = {N_("MPI"), 1},
    [ACTIVITY_WAITING] = {N_("Wait"), COLOUR_WAITING},
    [TIMELINE_ELSEWHERE] = {N_("Other"), COLOUR_OTHER},
};

static const TextStyle small_style = {.size = SMALL_TEXT_SIZE, .is_dim = TRUE};

guint timeline_chart_rows_fitting(double height)
{
    return (guint)fmax((height - TOP_MARGIN - TIMELINE_AXIS_HEIGHT) / TIMELINE_ROW_HEIGHT, 1);
}

/* Without samples it is drawn from a trace, which need not be of MPI. */
static const char *title_of_layer(const TimelineChart *self, guint layer)
{
    return layer == ACTIVITY_IN_MPI && self->timeline->metric == NULL ? _("Comm.")
                                                                      : _(layers[layer].title);
}

static guint rows_in_view(const TimelineChart *self)
{
    return MIN(timeline_chart_rows_fitting(self->chart.bounds.height),
               self->rows->len - self->first_row);
}

static Box box_of_row(const TimelineChart *self, guint position)
{
    Box plot = self->chart.plot;
    return (Box){plot.x, plot.y + (position - self->first_row) * self->row_height, plot.width,
                 self->row_height - ROW_GAP};
}

static double x_of(const TimelineChart *self, double time)
{
    Box plot = self->chart.plot;
    return round(fmin(fmax(viewport_x(&self->seconds, plot, time), plot.x), box_right(plot)));
}

static double column_seconds(const TimelineChart *self)
{
    double span = timeline_span_seconds(self->timeline);
    double narrowest = viewport_span(&self->seconds) * NARROWEST_COLUMN / self->chart.plot.width;
    return span * ceil(narrowest / span);
}

/* Fills the outline of this layer and all below it. */
static void draw_layer(const TimelineChart *self, Canvas *canvas, const TimelineRow *row, Box box,
                       guint top_layer)
{
    const Timeline *timeline = self->timeline;
    double step = column_seconds(self);
    double first = timeline->from + floor((self->seconds.from - timeline->from) / step) * step;
    double peak = timeline->peak_rates[row->kind];

    cairo_move_to(canvas->cr, box.x, box_bottom(box));
    for (int i = 0; first + i * step < self->seconds.to; i++) {
        double from = first + i * step;
        double inset = timeline_span_seconds(timeline) / 2;
        TimelineSpan mean = timeline_mean(timeline, row, from + inset, from + step - inset);
        double rate = 0;
        for (guint layer = 0; layer <= top_layer; layer++)
            rate += mean.rates[layer];

        double height = rate > 0 ? fmax(round(box.height * rate / peak), 1) : 0;
        cairo_line_to(canvas->cr, x_of(self, from), box_bottom(box) - height);
        cairo_line_to(canvas->cr, x_of(self, from + step), box_bottom(box) - height);
    }
    cairo_line_to(canvas->cr, box_right(box), box_bottom(box));
    canvas_set_colour(canvas, theme_series(canvas->theme, layers[top_layer].colour));
    cairo_fill(canvas->cr);
}

static void draw_veil(Canvas *canvas, Box box)
{
    Colour colour = canvas->theme->background;
    cairo_set_source_rgba(canvas->cr, colour.red, colour.green, colour.blue, VEIL_OPACITY);
    cairo_rectangle(canvas->cr, box.x, box.y, box.width, box.height);
    cairo_fill(canvas->cr);
}

static void draw_row(const TimelineChart *self, Canvas *canvas, guint position)
{
    const TimelineRow *row = g_ptr_array_index(self->rows, position);
    gboolean is_kept = timeline_row_is_kept(row, self->filter);
    Box box = box_of_row(self, position);

    Box life = box;
    if (row->process != NULL) {
        life.x = x_of(self, row->process->start);
        life.width = fmax(x_of(self, process_end(row->process)) - life.x, 1);
    }
    canvas_fill(canvas, life, canvas->theme->panel);
    for (guint layer = TIMELINE_LAYER_COUNT; layer-- > 0;) {
        if (self->timeline->has_layer[layer])
            draw_layer(self, canvas, row, box, layer);
    }
    if (!is_kept)
        draw_veil(canvas, box);

    if (position == self->chart.selected)
        canvas_fill_rounded(canvas, (Box){MARGIN / 2, box.y, box.x - MARGIN, box.height}, 3,
                            canvas->theme->grid);

    g_autofree char *label = timeline_row_label(row);
    double x = MARGIN + (row->kind == TIMELINE_ROW_THREAD ? THREAD_INDENT : 0);
    canvas_text(canvas, (Point){x, box.y + box.height / 2}, label,
                (TextStyle){.size = SMALL_TEXT_SIZE,
                            .colour = is_kept ? NULL : &canvas->theme->other,
                            .max_width = box.x - x - MARGIN});
}

static void draw_upright_line(const TimelineChart *self, Canvas *canvas, double time)
{
    Box plot = self->chart.plot;
    if (time >= self->seconds.from && time <= self->seconds.to)
        canvas_line(canvas, (Point){x_of(self, time), plot.y - TOP_MARGIN / 2},
                    (Point){x_of(self, time), box_bottom(plot)}, canvas->theme->text);
}

static void draw_range(const TimelineChart *self, Canvas *canvas)
{
    Box plot = self->chart.plot;
    double left = x_of(self, self->filter->from);
    double right = x_of(self, self->filter->to);

    draw_veil(canvas, (Box){plot.x, plot.y, left - plot.x, plot.height});
    draw_veil(canvas, (Box){right, plot.y, box_right(plot) - right, plot.height});
    draw_upright_line(self, canvas, self->filter->from);
    draw_upright_line(self, canvas, self->filter->to);
}

static void draw_legend(const TimelineChart *self, Canvas *canvas)
{
    Point at = {MARGIN, box_bottom(self->chart.plot) + TIMELINE_AXIS_HEIGHT / 2 + 2};

    for (guint layer = 0; layer < TIMELINE_LAYER_COUNT; layer++) {
        const char *title = title_of_layer(self, layer);
        double width = SWATCH_ADVANCE + canvas_text_width(canvas, title, small_style);
        if (!self->timeline->has_layer[layer] || at.x + width > LABELS_WIDTH - MARGIN)
            continue;

        canvas_swatch(canvas, at, layers[layer].colour);
        canvas_text(canvas, (Point){at.x + SWATCH_ADVANCE, at.y}, title, small_style);
        at.x += width + LEGEND_GAP;
    }
}

static void draw(Chart *chart, Canvas *canvas)
{
    TimelineChart *self = (TimelineChart *)chart;
    guint count = rows_in_view(self);
    double room = chart->bounds.height - TOP_MARGIN - TIMELINE_AXIS_HEIGHT;
    self->row_height = fmin(floor(room / count), TALLEST_ROW);
    chart->plot = (Box){LABELS_WIDTH, TOP_MARGIN, chart->bounds.width - LABELS_WIDTH - 2 * MARGIN,
                        count * self->row_height};

    for (guint i = 0; i < count; i++)
        draw_row(self, canvas, self->first_row + i);
    if (filter_limits_time(self->filter))
        draw_range(self, canvas);
    draw_upright_line(self, canvas, self->cursor);
    axis_draw_time_in_one_line(canvas, chart->plot, &self->seconds);
    draw_legend(self, canvas);
}

guint timeline_chart_row_at(const TimelineChart *self, double y)
{
    double row = floor((y - self->chart.plot.y) / self->row_height);
    return self->first_row + (guint)CLAMP(row, 0, rows_in_view(self) - 1);
}

double timeline_chart_time_at(const TimelineChart *self, double x)
{
    Box plot = self->chart.plot;
    double steps_per_second =
        pow(10, -floor(log10(2 * viewport_span(&self->seconds) / plot.width)));
    double time = round(viewport_value(&self->seconds, plot, x) * steps_per_second);
    return fmin(fmax(time / steps_per_second, self->timeline->from), self->timeline->to);
}

static guint32 item_at(Chart *chart, Point point)
{
    if (point.y < chart->plot.y || point.y >= box_bottom(chart->plot))
        return NO_ID;
    return timeline_chart_row_at((TimelineChart *)chart, point.y);
}

static char *describe_rate(Unit unit, double rate)
{
    if (unit == UNIT_SECONDS)
        return g_strdup_printf(_("%.2f CPUs"), rate);

    g_autofree char *amount = unit_format(unit, rate);
    return g_strdup_printf(_("%s a second"), amount);
}

/* Over a row's label, it speaks of all that is in view. */
static Readout *read_out(Chart *chart, Point point)
{
    const TimelineChart *self = (TimelineChart *)chart;
    if (item_at(chart, point) == NO_ID)
        return NULL;

    const TimelineRow *row = g_ptr_array_index(self->rows, item_at(chart, point));
    Readout *readout = readout_new(timeline_row_label(row));
    double from = self->seconds.from;
    double to = self->seconds.to;
    if (point.x >= chart->plot.x) {
        from = to = timeline_chart_time_at(self, point.x);
        readout_add(readout, _("Time"),
                    unit_format_moment(from, viewport_span(&self->seconds) / MOMENTS_IN_VIEW));
    }

    TimelineSpan mean = timeline_mean(self->timeline, row, from, to);
    for (guint layer = 0; layer < TIMELINE_LAYER_COUNT; layer++) {
        if (self->timeline->has_layer[layer])
            readout_add_coloured(readout, layers[layer].colour, title_of_layer(self, layer),
                                 describe_rate(self->timeline->unit, mean.rates[layer]));
    }
    return readout;
}

static void step(Chart *chart, ChartStep direction)
{
    static const double steps_across = 50;
    TimelineChart *self = (TimelineChart *)chart;
    Box plot = chart->plot;

    if (direction == CHART_STEP_LEFT || direction == CHART_STEP_RIGHT) {
        double x = isnan(self->cursor) ? plot.x : viewport_x(&self->seconds, plot, self->cursor);
        double distance = (direction == CHART_STEP_LEFT ? -plot.width : plot.width) / steps_across;
        self->cursor = timeline_chart_time_at(self, x + distance);
        viewport_bring_into_view(&self->seconds, self->cursor);
    } else if (chart->selected == NO_ID) {
        chart->selected = self->first_row;
    } else if (direction == CHART_STEP_UP) {
        chart->selected = MAX(chart->selected, 1) - 1;
    } else {
        chart->selected = MIN(chart->selected + 1, self->rows->len - 1);
    }
}

static void free_chart(Chart *chart)
{
    TimelineChart *self = (TimelineChart *)chart;
    g_clear_pointer(&self->own_timeline, timeline_free);
    g_ptr_array_unref(self->rows);
    g_free(self);
}

TimelineChart *timeline_chart_new(const Timeline *timeline, gboolean shows_threads)
{
    static const ChartKind kind = {
        .draw = draw, .item_at = item_at, .read_out = read_out, .step = step, .free = free_chart};

    TimelineChart *self = g_new0(TimelineChart, 1);
    self->chart = chart_base(&kind, timeline->query);
    self->chart.viewport = &self->seconds;
    self->chart.smallest_height = timeline_chart_height_for(1);
    self->timeline = timeline;
    self->filter = timeline->query->filter;
    self->row_height = TIMELINE_ROW_HEIGHT;
    self->cursor = NAN;
    self->seconds = viewport_over(timeline->from, timeline->to,
                                  FEWEST_SPANS_IN_VIEW * timeline_span_seconds(timeline));

    self->rows = g_ptr_array_new();
    for (guint i = 0; i < timeline->rows->len; i++) {
        if (shows_threads || timeline_row(timeline, i)->kind != TIMELINE_ROW_THREAD)
            g_ptr_array_add(self->rows, (gpointer)timeline_row(timeline, i));
    }
    return self;
}

Chart *timeline_chart_new_for_paper(const Query *query, double *height)
{
    Timeline *timeline = timeline_new(query);
    TimelineChart *self = timeline_chart_new(timeline, timeline->rows->len <= MOST_ROWS_ON_PAPER);
    self->own_timeline = timeline;

    /* Then the first row, which sums them all, must do. */
    if (self->rows->len > MOST_ROWS_ON_PAPER)
        g_ptr_array_set_size(self->rows, 1);
    *height = timeline_chart_height_for(MAX(self->rows->len, 2));
    return &self->chart;
}
