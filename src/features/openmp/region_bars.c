#include "features/openmp/region_bars.h"

#include "features/openmp/regions.h"
#include "present/charts/axis.h"

#include <glib/gi18n.h>
#include <math.h>

#define MARGIN 16.0
#define LABEL_WIDTH 78.0
#define LEGEND_HEIGHT 26.0
#define TITLE_HEIGHT 24.0
#define REGION_GAP 8.0
#define TALLEST_BAR 22.0
#define TALLEST_TEAM 176.0
#define SHORTEST_LABELLED_BAR 12.0
#define TALLEST_CHART 460.0

typedef struct {
    guint32 item;
    Box box;
} Bar;

typedef struct {
    Chart chart;
    guint first_region;
    guint drawn_regions;
    GArray *bars;
} RegionBars;

static double team_height(const Region *region)
{
    return fmin(region->threads->len * TALLEST_BAR, TALLEST_TEAM);
}

static double longest_seconds(const Query *query, guint first)
{
    double longest = 1e-6;
    for (guint i = first; i < query_regions(query)->len; i++) {
        const Region *region = query_region(query, i);
        for (guint number = 0; number < region->threads->len; number++) {
            const RegionThread *thread = region_thread(region, number);
            longest = fmax(longest, thread->work_seconds + thread->wait_seconds);
        }
    }
    return longest;
}

static void draw_part(Canvas *canvas, Box box, ColourIndex colour, double seconds)
{
    Colour ink = colour_for_text_on(theme_series(canvas->theme, colour));
    TextStyle style = {.size = SMALL_TEXT_SIZE, .alignment = ALIGN_CENTRE, .colour = &ink};
    g_autofree char *text = unit_format(UNIT_SECONDS, seconds);

    canvas_fill(canvas, box, theme_series(canvas->theme, colour));
    if (box.height >= SHORTEST_LABELLED_BAR + 2 &&
        canvas_text_width(canvas, text, style) + 8 < box.width)
        canvas_text(canvas, (Point){box.x + box.width / 2, box.y + box.height / 2}, text, style);
}

static void draw_thread(RegionBars *bars, Canvas *canvas, guint32 item, Box row, double scale)
{
    const Region *region = query_region(bars->chart.query, region_item_index(item));
    guint number = region_item_thread(item);
    const RegionThread *thread = region_thread(region, number);
    gboolean is_labelled = row.height >= SHORTEST_LABELLED_BAR;
    g_array_append_vals(bars->bars, &(Bar){item, row}, 1);

    double gap = is_labelled ? 3 : 0;
    Box work = {row.x, row.y + gap / 2, thread->work_seconds * scale, row.height - gap};
    Box wait = {box_right(work), work.y, thread->wait_seconds * scale, work.height};
    draw_part(canvas, work, COLOUR_WORKING, thread->work_seconds);
    draw_part(canvas, wait, COLOUR_WAITING, thread->wait_seconds);

    gboolean is_selected = item == bars->chart.selected;
    if (is_selected)
        canvas_fill(canvas, (Box){row.x - 4, work.y, 3, fmax(work.height, 2)}, canvas->theme->text);

    double inset = is_labelled ? row.height / 2 : SHORTEST_LABELLED_BAR / 2;
    g_autofree char *label = g_strdup_printf(_("thread %u"), number);
    TextStyle style = {SMALL_TEXT_SIZE, ALIGN_RIGHT, is_selected, !is_selected,
                       .max_width = LABEL_WIDTH};
    if (is_labelled || number == 0)
        canvas_text(canvas, (Point){row.x - 8, row.y + inset}, label, style);
    else if (number + 1 == region->threads->len)
        canvas_text(canvas, (Point){row.x - 8, box_bottom(row) - inset}, label, style);
}

static void draw_region(RegionBars *bars, Canvas *canvas, guint index, Box box, double scale)
{
    const Region *region = query_region(bars->chart.query, index);
    guint32 item = region_item(index, NO_ID);
    Box title = {box.x, box.y, box.width, TITLE_HEIGHT};
    g_array_append_vals(bars->bars, &(Bar){item, title}, 1);
    canvas_text(canvas, (Point){box.x, box.y + TITLE_HEIGHT / 2}, region->name,
                (TextStyle){.is_bold = TRUE, .max_width = box.width});

    double height = (box.height - TITLE_HEIGHT) / MAX(region->threads->len, 1);
    for (guint number = 0; number < region->threads->len; number++)
        draw_thread(bars, canvas, region_item(index, number),
                    (Box){box.x, box_bottom(title) + number * height, box.width, height}, scale);
}

static void draw_legend(const RegionBars *bars, Canvas *canvas)
{
    Point at = {bars->chart.plot.x, MARGIN};
    const char *const labels[] = {_("Working"), _("Waiting")};
    const ColourIndex colours[] = {COLOUR_WORKING, COLOUR_WAITING};

    for (gsize i = 0; i < G_N_ELEMENTS(labels); i++) {
        canvas_swatch(canvas, at, colours[i]);
        canvas_text(canvas, (Point){at.x + SWATCH_ADVANCE, at.y}, labels[i], (TextStyle){0});
        at.x += 2 * SWATCH_ADVANCE + canvas_text_width(canvas, labels[i], (TextStyle){0});
    }

    guint count = query_regions(bars->chart.query)->len;
    g_autofree char *note = g_strdup_printf(ngettext("%u of %u region", "%u of %u regions", count),
                                            bars->drawn_regions, count);
    if (bars->drawn_regions < count)
        canvas_text(canvas, (Point){box_right(bars->chart.plot), at.y}, note,
                    (TextStyle){.alignment = ALIGN_RIGHT, .is_dim = TRUE});
}

static void draw(Chart *chart, Canvas *canvas)
{
    RegionBars *bars = (RegionBars *)chart;
    const Query *query = chart->query;
    Box plot = {MARGIN + LABEL_WIDTH, LEGEND_HEIGHT, chart->bounds.width - 3 * MARGIN - LABEL_WIDTH,
                chart->bounds.height - LEGEND_HEIGHT - AXIS_BOTTOM_MARGIN};
    Viewport seconds = viewport_over(0, longest_seconds(query, bars->first_region), 0);
    double y = plot.y;

    g_array_set_size(bars->bars, 0);
    bars->drawn_regions = 0;
    for (guint i = bars->first_region; i < query_regions(query)->len; i++) {
        double wanted = TITLE_HEIGHT + team_height(query_region(query, i));
        if (bars->drawn_regions > 0 && y + wanted > box_bottom(plot))
            break;

        double height = fmin(wanted, box_bottom(plot) - y);
        draw_region(bars, canvas, i, (Box){plot.x, y, plot.width, height},
                    plot.width / seconds.highest);
        y += height + REGION_GAP;
        bars->drawn_regions++;
    }

    plot.height = fmin(plot.height, y - plot.y);
    chart->plot = plot;
    axis_draw_time_in_one_line(canvas, plot, &seconds);
    axis_draw_title(canvas, plot, _("Elapsed time, over all entries"));
    draw_legend(bars, canvas);
}

static guint32 item_at(Chart *chart, Point point)
{
    const GArray *bars = ((RegionBars *)chart)->bars;
    for (guint i = 0; i < bars->len; i++) {
        if (box_holds(g_array_index(bars, Bar, i).box, point))
            return g_array_index(bars, Bar, i).item;
    }
    return NO_ID;
}

static Readout *read_out(Chart *chart, Point point)
{
    guint32 item = item_at(chart, point);
    if (item == NO_ID)
        return NULL;

    const Region *region = query_region(chart->query, region_item_index(item));
    Readout *readout = readout_new(g_strdup(region->name));
    if (region_item_thread(item) != NO_ID) {
        const RegionThread *thread = region_thread(region, region_item_thread(item));
        readout_add(readout, _("Thread"), g_strdup_printf("%u", region_item_thread(item)));
        readout_add_coloured(readout, COLOUR_WORKING, _("Working"),
                             unit_format(UNIT_SECONDS, thread->work_seconds));
        readout_add_coloured(readout, COLOUR_WAITING, _("Waiting"),
                             unit_format(UNIT_SECONDS, thread->wait_seconds));
    }
    readout_add(readout, _("Entries"), unit_format(UNIT_COUNT, region->entries));
    readout_add(readout, _("Lost to imbalance"),
                unit_format(UNIT_SECONDS, region->imbalance_seconds));
    return readout;
}

static void reveal(Chart *chart)
{
    RegionBars *bars = (RegionBars *)chart;
    guint index = region_item_index(chart->selected);
    if (index >= query_regions(chart->query)->len)
        return;
    if (index < bars->first_region || index >= bars->first_region + MAX(bars->drawn_regions, 1))
        bars->first_region = index;
}

static void step(Chart *chart, ChartStep direction)
{
    const GArray *bars = ((RegionBars *)chart)->bars;
    gboolean goes_on = direction == CHART_STEP_RIGHT || direction == CHART_STEP_DOWN;
    guint next = 0;
    if (bars->len == 0)
        return;

    for (guint i = 0; i < bars->len; i++) {
        if (g_array_index(bars, Bar, i).item == chart->selected)
            next = (goes_on ? i + 1 : i + bars->len - 1) % bars->len;
    }
    Bar bar = g_array_index(bars, Bar, next);
    chart->selected = bar.item;
    chart_point_at(chart, (Point){bar.box.x + bar.box.width / 2, bar.box.y + bar.box.height / 2});
}

static void region_bars_free(Chart *chart)
{
    g_array_unref(((RegionBars *)chart)->bars);
    g_free(chart);
}

Chart *region_bars_new(const Query *query)
{
    static const ChartKind kind = {.draw = draw,
                                   .item_at = item_at,
                                   .read_out = read_out,
                                   .step = step,
                                   .reveal = reveal,
                                   .free = region_bars_free};

    RegionBars *bars = g_new0(RegionBars, 1);
    bars->chart = chart_base(&kind, query);
    bars->bars = g_array_new(FALSE, FALSE, sizeof(Bar));
    return &bars->chart;
}

double region_bars_natural_height(const Query *query)
{
    double height = LEGEND_HEIGHT + AXIS_BOTTOM_MARGIN;

    for (guint i = 0; i < query_regions(query)->len; i++) {
        double more = TITLE_HEIGHT + team_height(query_region(query, i)) + REGION_GAP;
        if (height + more > TALLEST_CHART)
            break;
        height += more;
    }
    return height;
}
