#include "features/scaling/scaling_chart.h"

#include "features/scaling/study.h"
#include "present/charts/axis.h"

#include <math.h>

#define MARGIN 14.0
#define KEY_LINE_HEIGHT 20.0
#define KEY_GAP 16.0
#define KEY_LINE_LENGTH 22.0
#define DOT_RADIUS 3.5
#define WHISKER_WIDTH 4.0
#define WIDEST_BAR 64.0
#define BAR_SHARE_OF_SLOT 0.72
#define LABEL_GAP 8.0
#define SHORTEST_LABELLED_PIECE 14.0
#define VALUE_TICK_SPACING 30.0

/* Beyond this ratio of workers, the small runs would crowd into a corner of linear axes. */
#define LARGEST_LINEAR_RANGE 8.0

/* A part that loses less in every run is left out of the key. */
#define SMALLEST_KEYED_SHARE 0.005

typedef struct {
    double low;
    double high;
    gboolean is_logarithmic;
} Scale;

typedef struct {
    Chart chart;
    const Study *study;
    Box curve;
    Box bars;
    Scale workers;
    Scale speedups;
} ScalingChart;

static double place_on(Scale scale, double value)
{
    if (scale.is_logarithmic)
        return log(value / scale.low) / log(scale.high / scale.low);
    return (value - scale.low) / (scale.high - scale.low);
}

static Point point_at(const ScalingChart *self, double workers, double speedup)
{
    return (Point){self->curve.x + self->curve.width * place_on(self->workers, workers),
                   box_bottom(self->curve) -
                       self->curve.height * place_on(self->speedups, speedup)};
}

static Point place_of(const ScalingChart *self, guint index)
{
    const RunSummary *run = study_point(self->study, index)->median;
    return point_at(self, run->workers, study_speedup(self->study, run, run->elapsed));
}

static Box slot_of(const ScalingChart *self, guint index)
{
    double width = self->bars.width / self->study->points->len;
    return (Box){self->bars.x + index * width, self->bars.y, width, self->bars.height};
}

static Scale find_speedups(const Study *study)
{
    Scale range = {1, study_ideal_speedup(study, study_last(study))};
    for (guint i = 0; i < study->points->len; i++) {
        const StudyPoint *point = study_point(study, i);
        range.low = fmin(range.low, study_speedup(study, point->median, point->longest));
        range.high = fmax(range.high, study_speedup(study, point->median, point->shortest));
    }
    return range;
}

/* Its ticks are at powers of two, or at round numbers. */
static void draw_speedup_axis(ScalingChart *self, Canvas *canvas)
{
    Scale range = find_speedups(self->study);
    gboolean is_logarithmic = self->workers.is_logarithmic;
    double tick_count = fmax(self->curve.height / VALUE_TICK_SPACING, 2);
    double low = is_logarithmic ? floor(log2(range.low) + 0.2) : 0;
    double high = is_logarithmic ? log2(range.high) : range.high;
    double step =
        is_logarithmic ? ceil((high - low) / tick_count) : axis_round_step(high / tick_count);
    int steps = (int)fmin(ceil((high - low) / step - 1e-9), 2 * tick_count);

    self->speedups = is_logarithmic
                         ? (Scale){exp2(low) / 1.25, exp2(low + steps * step) * 1.25, TRUE}
                         : (Scale){0, steps * step * 1.03};
    for (int i = 0; i <= steps; i++) {
        double value = is_logarithmic ? exp2(low + i * step) : i * step;
        double y = point_at(self, self->workers.low, value).y;
        g_autofree char *label = g_strdup_printf("%'g", value);
        canvas_line(canvas, (Point){self->curve.x, y}, (Point){box_right(self->curve), y},
                    canvas->theme->grid);
        canvas_text(canvas, (Point){self->curve.x - LABEL_GAP, y}, label,
                    (TextStyle){SMALL_TEXT_SIZE, ALIGN_RIGHT, .is_dim = TRUE});
    }
    axis_draw_upright_title(canvas, self->curve,
                            self->study->is_weak ? _("Scaled speed-up") : _("Speed-up"));
}

/* Labels that would touch the one before are left out. */
static void draw_workers_axis(const ScalingChart *self, Canvas *canvas, gboolean is_of_bars)
{
    const Study *study = self->study;
    Box plot = is_of_bars ? self->bars : self->curve;
    gboolean has_both = FALSE;
    for (guint i = 0; i < study->points->len; i++) {
        const RunSummary *run = study_point(study, i)->median;
        has_both |= is_of_bars && run->ranks > 0 && run->workers != run->ranks;
    }

    double free_from = -INFINITY;
    for (guint i = 0; i < study->points->len; i++) {
        const RunSummary *run = study_point(study, i)->median;
        g_autofree char *label =
            has_both ? g_strdup_printf("%u×%u", MAX(run->ranks, 1), run_threads_per_rank(run))
                     : g_strdup_printf("%u", run->workers);
        double half = canvas_text_width(canvas, label, (TextStyle){SMALL_TEXT_SIZE}) / 2;
        double x =
            is_of_bars ? slot_of(self, i).x + slot_of(self, i).width / 2 : place_of(self, i).x;
        if (x - half < free_from)
            continue;
        axis_draw_tick(canvas, plot, x, label);
        free_from = x + half + LABEL_GAP / 2;
    }

    canvas_line(canvas, (Point){plot.x, box_bottom(plot)},
                (Point){box_right(plot), box_bottom(plot)}, canvas->theme->dim_text);
    gboolean is_of_ranks = study_last(study)->ranks == study_last(study)->workers;
    axis_draw_title(canvas, plot,
                    has_both      ? _("Ranks × threads")
                    : is_of_ranks ? _("Ranks")
                                  : _("Workers"));
}

static void stroke(Canvas *canvas, Colour colour, gboolean is_dashed)
{
    cairo_save(canvas->cr);
    cairo_set_dash(canvas->cr, (double[]){5, 4}, is_dashed ? 2 : 0, 0);
    cairo_set_line_width(canvas->cr, is_dashed ? 1.25 : 2);
    cairo_set_line_join(canvas->cr, CAIRO_LINE_JOIN_ROUND);
    canvas_set_colour(canvas, colour);
    cairo_stroke(canvas->cr);
    cairo_restore(canvas->cr);
}

static void draw_segment(Canvas *canvas, Point from, Point to, Colour colour, gboolean is_dashed)
{
    cairo_new_path(canvas->cr);
    cairo_move_to(canvas->cr, from.x, from.y);
    cairo_line_to(canvas->cr, to.x, to.y);
    stroke(canvas, colour, is_dashed);
}

static void draw_dot(Canvas *canvas, Point at, double radius, Colour colour)
{
    cairo_new_path(canvas->cr);
    cairo_arc(canvas->cr, at.x, at.y, radius, 0, 2 * G_PI);
    canvas_set_colour(canvas, colour);
    cairo_fill(canvas->cr);
}

static void draw_spread(const ScalingChart *self, Canvas *canvas, const StudyPoint *point)
{
    const RunSummary *run = point->median;
    Point ends[] = {point_at(self, run->workers, study_speedup(self->study, run, point->longest)),
                    point_at(self, run->workers, study_speedup(self->study, run, point->shortest))};

    canvas_line(canvas, ends[0], ends[1], canvas->theme->text);
    for (gsize i = 0; i < G_N_ELEMENTS(ends); i++)
        canvas_line(canvas, (Point){ends[i].x - WHISKER_WIDTH, ends[i].y},
                    (Point){ends[i].x + WHISKER_WIDTH, ends[i].y}, canvas->theme->text);
}

static void draw_curve(ScalingChart *self, Canvas *canvas)
{
    const Study *study = self->study;
    Colour colour = theme_series(canvas->theme, COLOUR_WORKING);
    draw_speedup_axis(self, canvas);
    draw_workers_axis(self, canvas, FALSE);

    draw_segment(
        canvas, point_at(self, study_first(study)->workers, 1),
        point_at(self, study_last(study)->workers, study_ideal_speedup(study, study_last(study))),
        canvas->theme->dim_text, TRUE);
    cairo_new_path(canvas->cr);
    for (guint i = 0; i < study->points->len; i++)
        cairo_line_to(canvas->cr, place_of(self, i).x, place_of(self, i).y);
    stroke(canvas, colour, FALSE);

    for (guint i = 0; i < study->points->len; i++) {
        if (study_point(study, i)->run_count > 1)
            draw_spread(self, canvas, study_point(study, i));
        if (i == self->chart.selected)
            draw_dot(canvas, place_of(self, i), DOT_RADIUS + 2, canvas->theme->text);
        draw_dot(canvas, place_of(self, i), DOT_RADIUS, colour);
    }
}

static void draw_piece(Canvas *canvas, Box box, ColourIndex index, double share)
{
    Colour colour = theme_series(canvas->theme, index);
    Colour ink = colour_for_text_on(colour);
    TextStyle style = {SMALL_TEXT_SIZE, ALIGN_CENTRE, .colour = &ink};
    g_autofree char *text = g_strdup_printf("%.0f%%", 100 * share);

    canvas_fill(canvas, box, colour);
    if (box.height >= SHORTEST_LABELLED_PIECE && canvas_text_width(canvas, text, style) < box.width)
        canvas_text(canvas, (Point){box.x + box.width / 2, box.y + box.height / 2}, text, style);
}

/* A part that has shrunk makes up for some of the others, which then share what is left. */
static void draw_bar(const ScalingChart *self, Canvas *canvas, guint index, double full_height)
{
    const RunSummary *run = study_point(self->study, index)->median;
    double efficiency = study_efficiency(self->study, run);
    double losses = 0;
    for (Part part = 0; part < PART_COUNT; part++)
        losses += fmax(study_lost_share(self->study, run, part), 0);

    Box slot = slot_of(self, index);
    double width = round(fmin(BAR_SHARE_OF_SLOT * slot.width, WIDEST_BAR));
    Box piece = {round(slot.x + (slot.width - width) / 2), 0, width,
                 full_height * fmin(efficiency, 1)};
    piece.y = box_bottom(slot) - piece.height;
    draw_piece(canvas, piece, COLOUR_WORKING, efficiency);

    for (Part part = 0; part < PART_COUNT && efficiency < 1; part++) {
        double share = fmax(study_lost_share(self->study, run, part), 0);
        piece.height = full_height * (1 - efficiency) * share / losses;
        piece.y -= piece.height;
        draw_piece(canvas, piece, part_colour(part), share);
    }
    if (index == self->chart.selected)
        canvas_fill(canvas, (Box){piece.x, slot.y - 5, width, 3}, canvas->theme->text);
}

static void draw_bars(const ScalingChart *self, Canvas *canvas)
{
    double top = axis_draw_values(canvas, self->bars, 100, UNIT_COUNT, _("Workers' time (%)"));
    draw_workers_axis(self, canvas, TRUE);
    for (guint i = 0; i < self->study->points->len; i++)
        draw_bar(self, canvas, i, self->bars.height * 100 / top);
}

static gboolean is_in_key(const Study *study, Part part)
{
    for (guint i = 0; i < study->points->len; i++) {
        if (study_lost_share(study, study_point(study, i)->median, part) >= SMALLEST_KEYED_SHARE)
            return TRUE;
    }
    return FALSE;
}

static void add_to_key(Canvas *canvas, Box room, Point *at, ColourIndex colour, const char *text)
{
    double width = SWATCH_ADVANCE + canvas_text_width(canvas, text, (TextStyle){0});
    if (at->x > room.x && at->x + width > box_right(room))
        *at = (Point){room.x, at->y + KEY_LINE_HEIGHT};

    canvas_swatch(canvas, *at, colour);
    canvas_text(canvas, (Point){at->x + SWATCH_ADVANCE, at->y}, text, (TextStyle){0});
    at->x += width + KEY_GAP;
}

/* Returns the height at which they end. */
static double draw_keys(const ScalingChart *self, Canvas *canvas)
{
    Point at = {self->curve.x, MARGIN};
    for (gboolean is_ideal = FALSE; is_ideal <= TRUE; is_ideal++) {
        const char *text = is_ideal ? _("Ideal") : _("Measured");
        draw_segment(canvas, at, (Point){at.x + KEY_LINE_LENGTH, at.y},
                     is_ideal ? canvas->theme->dim_text
                              : theme_series(canvas->theme, COLOUR_WORKING),
                     is_ideal);
        at.x += KEY_LINE_LENGTH + LABEL_GAP;
        canvas_text(canvas, at, text, (TextStyle){0});
        at.x += canvas_text_width(canvas, text, (TextStyle){0}) + KEY_GAP;
    }

    at = (Point){self->bars.x, MARGIN};
    add_to_key(canvas, self->bars, &at, COLOUR_WORKING, _("Efficiency"));
    for (Part part = 0; part < PART_COUNT; part++) {
        if (is_in_key(self->study, part))
            add_to_key(canvas, self->bars, &at, part_colour(part), part_title(part));
    }
    return at.y + KEY_LINE_HEIGHT / 2;
}

static void draw(Chart *chart, Canvas *canvas)
{
    ScalingChart *self = (ScalingChart *)chart;
    double width = fmax((chart->bounds.width - 2 * MARGIN) / 2 - AXIS_LEFT_MARGIN, 1);
    self->curve = (Box){AXIS_LEFT_MARGIN, 0, width};
    self->bars = (Box){2 * AXIS_LEFT_MARGIN + width + MARGIN, 0, width};

    self->curve.y = self->bars.y = draw_keys(self, canvas) + MARGIN;
    self->curve.height = self->bars.height =
        fmax(chart->bounds.height - self->curve.y - AXIS_BOTTOM_MARGIN, 1);
    draw_curve(self, canvas);
    draw_bars(self, canvas);
}

static guint32 item_at(Chart *chart, Point point)
{
    const ScalingChart *self = (ScalingChart *)chart;
    guint32 nearest = NO_ID;
    double least = INFINITY;

    for (guint i = 0; i < self->study->points->len; i++) {
        if (box_holds(slot_of(self, i), point))
            return i;
        double distance = hypot(place_of(self, i).x - point.x, place_of(self, i).y - point.y);
        if (box_holds(self->curve, point) && distance < least) {
            nearest = i;
            least = distance;
        }
    }
    return nearest;
}

static Readout *read_out(Chart *chart, Point point)
{
    const Study *study = ((ScalingChart *)chart)->study;
    guint32 index = item_at(chart, point);
    if (index == NO_ID)
        return NULL;

    const RunSummary *run = study_point(study, index)->median;
    Readout *readout = readout_new(run_describe_workers(run));
    readout_add(readout, _("Elapsed"), unit_format(UNIT_SECONDS, run->elapsed));
    readout_add(readout, _("Speed-up"),
                g_strdup_printf("%.2f", study_speedup(study, run, run->elapsed)));
    readout_add_coloured(readout, COLOUR_WORKING, _("Efficiency"),
                         unit_format(UNIT_SHARE, study_efficiency(study, run)));
    for (Part part = 0; part < PART_COUNT; part++) {
        double share = study_lost_share(study, run, part);
        if (fabs(share) >= SMALLEST_KEYED_SHARE)
            readout_add_coloured(readout, part_colour(part), part_title(part),
                                 unit_format(UNIT_SHARE, share));
    }
    return readout;
}

static void step(Chart *chart, ChartStep direction)
{
    const ScalingChart *self = (ScalingChart *)chart;
    guint last = self->study->points->len - 1;

    if (chart->selected > last)
        chart->selected = 0;
    else if (direction == CHART_STEP_LEFT || direction == CHART_STEP_DOWN)
        chart->selected = MAX(chart->selected, 1) - 1;
    else
        chart->selected = MIN(chart->selected + 1, last);
    chart_point_at(chart, place_of(self, chart->selected));
}

static void scaling_chart_free(Chart *chart)
{
    g_free(chart);
}

/* With a little room at each end. */
static Scale choose_workers_scale(const Study *study)
{
    double least = study_first(study)->workers;
    double most = study_last(study)->workers;
    if (most / least > LARGEST_LINEAR_RANGE)
        return (Scale){least / 1.25, most * 1.25, TRUE};

    double room = fmax(0.06 * (most - least), 0.1);
    return (Scale){least - room, most + room};
}

Chart *scaling_chart_new(const Query *query)
{
    static const ChartKind kind = {.draw = draw,
                                   .item_at = item_at,
                                   .read_out = read_out,
                                   .step = step,
                                   .free = scaling_chart_free};

    ScalingChart *self = g_new0(ScalingChart, 1);
    self->chart = chart_base(&kind, query);
    self->study = query->profile->study;
    self->workers = choose_workers_scale(self->study);
    self->speedups = (Scale){0, 1};
    return &self->chart;
}
