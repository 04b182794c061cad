#include "features/memory/memory_plot.h"

#include "features/memory/curves.h"
#include "features/memory/leaks.h"
#include "features/memory/outliers.h"
#include "present/charts/axis.h"
#include "present/charts/legend.h"
#include "query/job_account.h"

#include <glib/gi18n.h>
#include <math.h>

#define TOP_MARGIN 18.0
#define LEGEND_GAP 16.0
#define LEGEND_SHARE 0.36
#define POINTER_REACH 12.0
#define SHORTEST_TIME_IN_VIEW 0.01
#define KEYBOARD_STEP_SHARE 0.02

enum {
    /* More grey curves than this are drawn as one band. */
    MOST_GREY_CURVES = 24,
    ENVELOPE_SPANS = 500,
};

typedef struct {
    Chart chart;
    Viewport seconds;
    CurveFrame frame;
    gboolean shows_sum;
    Legend *legend;
    guint grey_count;

    /* Kept between draws, since they cost the most and hovering does not change them. */
    Envelope *all;
    Envelope *grey;
} MemoryPlot;

static ColourIndex colour_of(const MemoryPlot *plot, guint index)
{
    return query_process_colours(plot->chart.query)[index];
}

static const Process *process_of(const MemoryPlot *plot, guint index)
{
    return profile_process(plot->chart.query->profile, index);
}

static void fill_legend(MemoryPlot *plot)
{
    const Query *query = plot->chart.query;

    for (guint i = 0; i < query->processes->len; i++) {
        guint index = query_process_index(query, i);
        if (colour_of(plot, index) == COLOUR_OTHER)
            continue;

        LegendEntry entry = {index, colour_of(plot, index),
                             g_strdup(process_of(plot, index)->label)};
        if (leak_rate_of(query, index) > 0)
            entry.value = g_strdup(_("leaks"));
        legend_add(plot->legend, entry);
    }

    guint count = plot->grey_count = query->processes->len - plot->legend->entries->len;
    if (count == 0)
        return;
    char *label =
        count == query->processes->len
            ? g_strdup_printf(ngettext("%u process", "%u processes", count), count)
            : g_strdup_printf(ngettext("%u other process", "%u other processes", count), count);
    legend_add(plot->legend, (LegendEntry){NO_ID, COLOUR_OTHER, label});
}

/* Each process adds only its own share of resident memory, where that is known. */
static Gauge summed_gauge(const MemoryPlot *plot)
{
    gboolean sums_shares = plot->frame.gauge == GAUGE_RESIDENT &&
                           query_job(plot->chart.query)->counts_shared_pages_once;
    return sums_shares ? GAUGE_PROPORTIONAL : plot->frame.gauge;
}

static void update_envelopes(MemoryPlot *plot)
{
    const Query *query = plot->chart.query;
    const Viewport *seconds = &plot->seconds;
    const Envelope *old = plot->all;
    Gauge gauge = plot->frame.gauge;
    if (old != NULL && old->gauge == gauge && old->from == seconds->from && old->to == seconds->to)
        return;

    g_free(plot->all);
    g_free(plot->grey);
    plot->grey =
        envelope_new(gauge, summed_gauge(plot), seconds->from, seconds->to, ENVELOPE_SPANS);
    for (guint i = 0; i < query->processes->len; i++) {
        if (colour_of(plot, query_process_index(query, i)) == COLOUR_OTHER)
            envelope_add(plot->grey, query_process(query, i));
    }

    plot->all = envelope_new(gauge, summed_gauge(plot), seconds->from, seconds->to, ENVELOPE_SPANS);
    memcpy(plot->all->spans, plot->grey->spans, ENVELOPE_SPANS * sizeof(EnvelopeSpan));
    for (guint i = 0; i < query->processes->len; i++) {
        if (colour_of(plot, query_process_index(query, i)) != COLOUR_OTHER)
            envelope_add(plot->all, query_process(query, i));
    }
}

static void draw_curves(MemoryPlot *plot, Canvas *canvas)
{
    const Query *query = plot->chart.query;
    const Theme *theme = canvas->theme;
    guint32 selected = plot->chart.selected;

    if (plot->grey_count > MOST_GREY_CURVES)
        curve_draw_band(canvas, &plot->frame, plot->grey, theme->other);
    for (guint i = 0; plot->grey_count <= MOST_GREY_CURVES && i < query->processes->len; i++) {
        if (colour_of(plot, query_process_index(query, i)) == COLOUR_OTHER)
            curve_draw_process(canvas, &plot->frame, query_process(query, i), theme->other, 1.2);
    }

    for (guint i = 0; i < plot->legend->entries->len; i++) {
        const LegendEntry *entry = legend_entry(plot->legend, i);
        Colour colour = colour_blend(theme_series(theme, entry->colour), theme->background,
                                     selected != NO_ID ? 0.45 : 0);
        if (entry->item != NO_ID)
            curve_draw_process(canvas, &plot->frame, process_of(plot, entry->item), colour, 2);
    }

    if (selected != NO_ID) {
        ColourIndex colour = colour_of(plot, selected);
        curve_draw_process(canvas, &plot->frame, process_of(plot, selected),
                           colour != COLOUR_OTHER ? theme_series(theme, colour) : theme->text, 3);
    }
    if (plot->shows_sum)
        curve_draw_sum(canvas, &plot->frame, plot->all, theme->text);
}

static const char *sum_label(const MemoryPlot *plot)
{
    return gauge_counts_shared_pages(summed_gauge(plot))
               ? _("Sum, with shared pages counted in each")
               : _("Sum");
}

/* Places the plot, and returns the legend's place: beside it, or above if names would be cut. */
static Box lay_out(MemoryPlot *plot, Canvas *canvas)
{
    Box bounds = plot->chart.bounds;
    double natural_width = legend_natural_width(plot->legend, canvas);
    double natural_height = legend_natural_height(plot->legend);
    double width = fmin(natural_width, LEGEND_SHARE * bounds.width);
    Box *area = &plot->chart.plot;
    *area = (Box){AXIS_LEFT_MARGIN, TOP_MARGIN, bounds.width - AXIS_LEFT_MARGIN - LEGEND_GAP,
                  bounds.height - TOP_MARGIN - AXIS_BOTTOM_MARGIN};

    if (width < natural_width && natural_height <= LEGEND_SHARE * bounds.height &&
        !plot->shows_sum) {
        area->y += natural_height;
        area->height -= natural_height;
        return (Box){area->x - 6, TOP_MARGIN / 2, fmin(natural_width, area->width), natural_height};
    }

    area->width -= width + 6;
    return (Box){box_right(*area) + LEGEND_GAP, TOP_MARGIN - 6, width, bounds.height - TOP_MARGIN};
}

static void draw(Chart *chart, Canvas *canvas)
{
    MemoryPlot *plot = (MemoryPlot *)chart;
    Gauge gauge = plot->frame.gauge;
    Box legend_box = lay_out(plot, canvas);
    update_envelopes(plot);

    double highest =
        fmax(envelope_highest(plot->all), plot->shows_sum ? envelope_highest_sum(plot->all) : 0);
    plot->frame.plot = chart->plot;
    plot->frame.top =
        axis_draw_values(canvas, chart->plot, highest, gauge_unit(gauge), gauge_title(gauge));
    axis_draw_time(canvas, chart->plot, &plot->seconds);
    draw_curves(plot, canvas);

    legend_draw(plot->legend, canvas, legend_box, chart->selected);
    if (plot->shows_sum) {
        g_autofree char *note = g_strconcat("- - ", sum_label(plot), NULL);
        canvas_paragraph(canvas, (Point){legend_box.x + 6, box_bottom(plot->legend->box) + 4}, note,
                         (TextStyle){.max_width = legend_box.width - 6});
    }

    if (chart->has_pointer && box_holds(chart->plot, chart->pointer))
        canvas_line(canvas, (Point){chart->pointer.x, chart->plot.y},
                    (Point){chart->pointer.x, box_bottom(chart->plot)}, canvas->theme->dim_text);
}

static double value_under(const MemoryPlot *plot, Gauge gauge, guint index, Point point)
{
    const Process *process = process_of(plot, index);
    double time = viewport_value(&plot->seconds, plot->chart.plot, point.x);
    return process_value_at(process, gauge, time - process->start);
}

static guint32 item_at(Chart *chart, Point point)
{
    const MemoryPlot *plot = (MemoryPlot *)chart;
    guint32 entry = legend_index_at(plot->legend, point);
    if (entry != NO_ID)
        return legend_entry(plot->legend, entry)->item;

    guint32 nearest = NO_ID;
    double nearest_distance = POINTER_REACH;
    for (guint i = 0; box_holds(chart->plot, point) && i < chart->query->processes->len; i++) {
        guint index = query_process_index(chart->query, i);
        double distance = fabs(
            curve_y(&plot->frame, value_under(plot, plot->frame.gauge, index, point)) - point.y);
        if (distance < nearest_distance) {
            nearest = index;
            nearest_distance = distance;
        }
    }
    return nearest;
}

static Readout *read_out(Chart *chart, Point point)
{
    const MemoryPlot *plot = (MemoryPlot *)chart;
    const Query *query = chart->query;
    if (!box_holds(chart->plot, point))
        return NULL;

    Unit unit = gauge_unit(plot->frame.gauge);
    g_autofree char *time =
        unit_format(UNIT_SECONDS, viewport_value(&plot->seconds, chart->plot, point.x));
    Readout *readout = readout_new(g_strdup_printf(_("At %s"), time));
    guint32 nearest = item_at(chart, point);
    double sum = 0;
    guint alive = 0;

    for (guint i = 0; i < query->processes->len; i++) {
        guint index = query_process_index(query, i);
        double value = value_under(plot, plot->frame.gauge, index, point);
        if (isnan(value))
            continue;

        sum += fmax(value_under(plot, summed_gauge(plot), index, point), 0);
        alive++;
        if (colour_of(plot, index) != COLOUR_OTHER || index == nearest || index == chart->selected)
            readout_add_coloured(readout, colour_of(plot, index), process_of(plot, index)->label,
                                 unit_format(unit, value));
    }
    if (alive > 1)
        readout_add(readout, sum_label(plot), unit_format(unit, sum));
    return readout;
}

static void select_neighbour(Chart *chart, gboolean goes_on)
{
    guint count = chart->query->processes->len;
    guint next = 0;

    for (guint i = 0; i < count; i++) {
        if (query_process_index(chart->query, i) == chart->selected)
            next = (goes_on ? i + 1 : i + count - 1) % count;
    }
    chart->selected = query_process_index(chart->query, next);
}

/* Up and down pick a process; left and right move through time. */
static void step(Chart *chart, ChartStep direction)
{
    Box area = chart->plot;
    double x = chart->has_pointer ? chart->pointer.x : area.x + area.width / 2;

    if (direction == CHART_STEP_UP || direction == CHART_STEP_DOWN) {
        select_neighbour(chart, direction == CHART_STEP_DOWN);
    } else {
        double share = direction == CHART_STEP_LEFT ? -KEYBOARD_STEP_SHARE : KEYBOARD_STEP_SHARE;
        x += share * area.width;
        if (x < area.x || x > box_right(area))
            viewport_pan(chart->viewport, share);
    }
    chart_point_at(chart, (Point){CLAMP(x, area.x, box_right(area)), area.y});
}

static void memory_plot_free(Chart *chart)
{
    MemoryPlot *plot = (MemoryPlot *)chart;
    legend_free(plot->legend);
    g_free(plot->all);
    g_free(plot->grey);
    g_free(plot);
}

Chart *memory_plot_new(const Query *query, Gauge gauge)
{
    static const ChartKind kind = {.draw = draw,
                                   .item_at = item_at,
                                   .read_out = read_out,
                                   .step = step,
                                   .free = memory_plot_free};

    MemoryPlot *plot = g_new0(MemoryPlot, 1);
    plot->chart = chart_base(&kind, query);
    plot->seconds = viewport_over(query->from, query->to, SHORTEST_TIME_IN_VIEW);
    plot->chart.viewport = &plot->seconds;
    plot->frame = (CurveFrame){plot->chart.plot, &plot->seconds, gauge, 1};
    plot->legend = legend_new();
    fill_legend(plot);
    update_envelopes(plot);
    return &plot->chart;
}

void memory_plot_set_gauge(Chart *chart, Gauge gauge)
{
    ((MemoryPlot *)chart)->frame.gauge = gauge;
}

void memory_plot_show_sum(Chart *chart, gboolean shows)
{
    ((MemoryPlot *)chart)->shows_sum = shows;
}
