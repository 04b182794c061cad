#include "features/hotspots/pie.h"

#include "present/charts/legend.h"

#include <glib/gi18n.h>
#include <math.h>

#define MARGIN 14.0
#define GAP 18.0
#define LARGEST_RADIUS 190.0
#define HOLE_SHARE 0.46
#define PULL_OUT 6.0
#define THOUSAND 1e3
#define MILLION 1e6
#define TOP_ANGLE (-G_PI_2)

typedef struct {
    FunctionId function; /* NO_ID for "other". */
    Cost cost;
    double start; /* In turns, clockwise from the top. */
    double end;
} Slice;

typedef struct {
    Chart chart;
    GArray *slices; /* One for each entry of the legend. */
    Legend *legend;
    Point centre;
    double radius;
} Pie;

static const Slice *slice_at(const Pie *pie, guint index)
{
    return &g_array_index(pie->slices, Slice, index);
}

static void add_slice(Pie *pie, FunctionId function, Cost cost, LegendEntry entry)
{
    double share = query_share(pie->chart.query, cost);
    double start = pie->slices->len > 0 ? slice_at(pie, pie->slices->len - 1)->end : 0;
    g_array_append_vals(pie->slices, &(Slice){function, cost, start, start + share}, 1);

    entry.item = function;
    entry.value = unit_format(UNIT_SHARE, share);
    legend_add(pie->legend, entry);
}

static void cut_slices(Pie *pie)
{
    const Query *query = pie->chart.query;
    Cost rest = {0};
    guint rest_count = 0;

    for (guint i = 0; i < query_flat(query)->functions->len; i++) {
        FunctionId function = flat_function(query_flat(query), i);
        Cost cost = query_flat(query)->by_function[function].self;
        ColourIndex colour = query_function_colour(query, function);

        if (colour != COLOUR_OTHER) {
            char *name = g_strdup(code_function(query->code, function)->name);
            add_slice(pie, function, cost, (LegendEntry){.colour = colour, .label = name});
        } else if (!cost_is_nothing(cost)) {
            cost_add(&rest, cost);
            rest_count++;
        }
    }

    if (rest_count > 0) {
        char *label = g_strdup_printf(ngettext("%u other routine", "%u other routines", rest_count),
                                      rest_count);
        add_slice(pie, NO_ID, rest, (LegendEntry){.colour = COLOUR_OTHER, .label = label});
    }
}

static double angle_of(double turns)
{
    return TOP_ANGLE + 2 * G_PI * turns;
}

static Point middle_of(const Pie *pie, const Slice *slice, double distance)
{
    double angle = angle_of((slice->start + slice->end) / 2);
    return (Point){pie->centre.x + distance * cos(angle), pie->centre.y + distance * sin(angle)};
}

static double ring_middle(const Pie *pie)
{
    return pie->radius * (1 + HOLE_SHARE) / 2;
}

static guint32 index_at(const Pie *pie, Point point)
{
    double distance = hypot(point.x - pie->centre.x, point.y - pie->centre.y);
    if (distance > pie->radius + PULL_OUT || distance < pie->radius * HOLE_SHARE)
        return legend_index_at(pie->legend, point);

    double angle = atan2(point.y - pie->centre.y, point.x - pie->centre.x);
    double turns = fmod((angle - TOP_ANGLE) / (2 * G_PI) + 1, 1);
    for (guint i = 0; i < pie->slices->len; i++) {
        if (turns < slice_at(pie, i)->end)
            return i;
    }
    return NO_ID;
}

static void draw_slice(const Pie *pie, Canvas *canvas, guint index, gboolean is_pointed_at)
{
    const Slice *slice = slice_at(pie, index);
    const LegendEntry *entry = legend_entry(pie->legend, index);
    gboolean is_selected = slice->function != NO_ID && slice->function == pie->chart.selected;
    double outer = pie->radius + (is_selected ? PULL_OUT : 0);
    Colour colour = theme_series(canvas->theme, entry->colour);
    cairo_t *cr = canvas->cr;

    cairo_new_path(cr);
    cairo_arc(cr, pie->centre.x, pie->centre.y, outer, angle_of(slice->start),
              angle_of(slice->end));
    cairo_arc_negative(cr, pie->centre.x, pie->centre.y, pie->radius * HOLE_SHARE,
                       angle_of(slice->end), angle_of(slice->start));
    cairo_close_path(cr);
    canvas_set_colour(canvas,
                      colour_blend(colour, canvas->theme->background, is_pointed_at ? 0.2 : 0));
    cairo_fill_preserve(cr);
    canvas_set_colour(canvas, canvas->theme->background);
    cairo_set_line_width(cr, pie->slices->len > 1 ? 1.5 : 0);
    cairo_stroke(cr);

    Colour ink = colour_for_text_on(colour);
    TextStyle style = {
        .size = SMALL_TEXT_SIZE, .alignment = ALIGN_CENTRE, .is_bold = TRUE, .colour = &ink};
    double needed = canvas_text_width(canvas, entry->value, style) + 4;
    double arc = 2 * G_PI * ring_middle(pie) * (slice->end - slice->start);
    if (arc >= needed && pie->radius * (1 - HOLE_SHARE) >= needed)
        canvas_text(canvas, middle_of(pie, slice, ring_middle(pie)), entry->value, style);
}

/* The hole has no room for every digit of a count of cycles. */
static char *format_total(const Query *query)
{
    static const char prefixes[] = "MGTPE";
    double total = query_amount(query, query_total(query));
    if (query_unit(query) != UNIT_COUNT || total < MILLION)
        return unit_format(query_unit(query), total);

    const char *prefix = prefixes;
    for (total /= MILLION; round(total) >= THOUSAND && prefix[1] != '\0'; total /= THOUSAND)
        prefix++;
    return g_strdup_printf("%.3g %c", total, *prefix);
}

static void draw_total(const Pie *pie, Canvas *canvas)
{
    const Query *query = pie->chart.query;
    double room = 1.8 * pie->radius * HOLE_SHARE;
    double size = fmin(18, room / 4.5);
    g_autofree char *total = format_total(query);
    TextStyle style = {.size = size, .alignment = ALIGN_CENTRE, .is_bold = TRUE};
    style.size *= fmin(room / canvas_text_width(canvas, total, style), 1);

    canvas_text(canvas, (Point){pie->centre.x, pie->centre.y - 0.45 * size}, total, style);
    canvas_text(canvas, (Point){pie->centre.x, pie->centre.y + 0.65 * size},
                metric_title(query->metric),
                (TextStyle){.size = fmin(SMALL_TEXT_SIZE, 0.8 * size),
                            .alignment = ALIGN_CENTRE,
                            .is_dim = TRUE,
                            .max_width = room});
}

/* Places the pie, and returns the legend's place: beside it or below, whichever leaves more. */
static Box lay_out(Pie *pie, Canvas *canvas)
{
    Box bounds = pie->chart.bounds;
    double width = bounds.width - 2 * MARGIN;
    double height = bounds.height - 2 * MARGIN;
    double natural_width = legend_natural_width(pie->legend, canvas);
    double legend_height = fmin(legend_natural_height(pie->legend), height);

    double beside_width = fmin(natural_width, 0.55 * width);
    double radius_beside = fmin(width - beside_width - GAP, height) / 2;
    double radius_above = fmin(width, height - legend_height - GAP) / 2;
    pie->radius = fmin(fmax(radius_beside, radius_above) - PULL_OUT, LARGEST_RADIUS);
    double diameter = 2 * (pie->radius + PULL_OUT);

    if (radius_beside > radius_above) {
        double left = (bounds.width - diameter - GAP - beside_width) / 2;
        pie->centre = (Point){left + diameter / 2, bounds.height / 2};
        return (Box){left + diameter + GAP, (bounds.height - legend_height) / 2, beside_width,
                     legend_height};
    }

    double below_width = fmin(fmax(natural_width, 0.8 * diameter), width);
    double top = (bounds.height - diameter - GAP - legend_height) / 2;
    pie->centre = (Point){bounds.width / 2, top + diameter / 2};
    return (Box){(bounds.width - below_width) / 2, top + diameter + GAP, below_width,
                 legend_height};
}

static void draw(Chart *chart, Canvas *canvas)
{
    Pie *pie = (Pie *)chart;
    legend_draw(pie->legend, canvas, lay_out(pie, canvas), chart->selected);

    guint32 pointed_at = chart->has_pointer ? index_at(pie, chart->pointer) : NO_ID;
    for (guint i = 0; i < pie->slices->len; i++)
        draw_slice(pie, canvas, i, i == pointed_at);
    draw_total(pie, canvas);
}

static guint32 item_at(Chart *chart, Point point)
{
    guint32 index = index_at((Pie *)chart, point);
    return index != NO_ID ? slice_at((Pie *)chart, index)->function : NO_ID;
}

static Readout *read_out(Chart *chart, Point point)
{
    const Pie *pie = (Pie *)chart;
    const Query *query = chart->query;
    guint32 index = index_at(pie, point);
    if (index == NO_ID)
        return NULL;

    const Slice *slice = slice_at(pie, index);
    Readout *readout = readout_new(g_strdup(legend_entry(pie->legend, index)->label));
    readout_add(readout, _("Self"), query_describe_cost(query, slice->cost));
    if (slice->function == NO_ID)
        return readout;

    const LineCost *line = flat_hottest_line(query_flat(query), slice->function);
    ModuleId module = code_function(query->code, slice->function)->module;
    readout_add(readout, _("Total"),
                query_describe_cost(query, query_flat(query)->by_function[slice->function].total));
    if (line != NULL)
        readout_add(readout, _("Hottest line"), site_format(&line->site));
    readout_add(readout, _("Module"), g_strdup(code_module(query->code, module)->name));
    return readout;
}

static void step(Chart *chart, ChartStep direction)
{
    const Pie *pie = (Pie *)chart;
    guint count = pie->slices->len;
    if (count > 0 && slice_at(pie, count - 1)->function == NO_ID)
        count--;
    if (count == 0)
        return;

    gboolean goes_on = direction == CHART_STEP_RIGHT || direction == CHART_STEP_DOWN;
    guint next = 0;
    for (guint i = 0; i < count; i++) {
        if (slice_at(pie, i)->function == chart->selected)
            next = (goes_on ? i + 1 : i + count - 1) % count;
    }
    chart->selected = slice_at(pie, next)->function;
    chart_point_at(chart, middle_of(pie, slice_at(pie, next), ring_middle(pie)));
}

static void pie_free(Chart *chart)
{
    Pie *pie = (Pie *)chart;
    g_array_unref(pie->slices);
    legend_free(pie->legend);
    g_free(pie);
}

Chart *pie_new(const Query *query)
{
    static const ChartKind kind = {
        .draw = draw, .item_at = item_at, .read_out = read_out, .step = step, .free = pie_free};

    Pie *pie = g_new0(Pie, 1);
    pie->chart = chart_base(&kind, query);
    pie->slices = g_array_new(FALSE, FALSE, sizeof(Slice));
    pie->legend = legend_new();
    cut_slices(pie);
    return &pie->chart;
}
