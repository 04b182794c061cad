#include "features/heap/heap_chart.h"

#include "features/heap/layers.h"
#include "model/abbreviation.h"
#include "present/charts/axis.h"
#include "present/charts/legend.h"

#include <glib/gi18n.h>
#include <math.h>

#define TOP_MARGIN 26.0
#define LEGEND_GAP 16.0
#define LEGEND_SHARE 0.34
#define KEY_WIDTH 180.0
#define SHORTEST_TIME_IN_VIEW 0.001
#define KEYBOARD_STEP_SHARE 0.02
#define UNTOUCHED_PALENESS 0.72
#define UNSELECTED_PALENESS 0.5

/* Reserved bytes can be a hundred times all others, and are then cut off. */
#define MOST_UNTOUCHED_PER_TOUCHED 3

enum {
    LONGEST_NAME = 32,
    BAND_COUNT = 2 * LAYER_COUNT, /* The touched bytes of each layer, and then the untouched. */
};

typedef struct {
    Chart chart;
    Viewport seconds;
    Legend *legend;
    Layers *layers;
    double top; /* The bytes at the top of the plot. */
    double marked_time;
    gboolean marks_peak;
} HeapChart;

static double band_bytes(const LayerColumn *column, guint band)
{
    return fmax(band < LAYER_COUNT ? column->touched[band] : column->untouched[band - LAYER_COUNT],
                0);
}

static double bytes_below(const LayerColumn *column, guint band)
{
    double bytes = 0;
    while (band-- > 0)
        bytes += band_bytes(column, band);
    return bytes;
}

static double y_of(const HeapChart *heap, double bytes)
{
    Box plot = heap->chart.plot;
    return box_bottom(plot) - plot.height * fmin(bytes / heap->top, 1);
}

static double x_of(const HeapChart *heap, double column)
{
    return heap->chart.plot.x + heap->chart.plot.width * column / LAYER_COLUMNS;
}

static const LayerColumn *column_at(const HeapChart *heap, Point point)
{
    double index = (point.x - heap->chart.plot.x) / heap->chart.plot.width * LAYER_COLUMNS;
    return &heap->layers->columns[(guint)CLAMP(index, 0, LAYER_COLUMNS - 1)];
}

static guint32 owner_of_layer(const HeapChart *heap, guint layer)
{
    return layer < LAYER_OF_OTHERS ? query_layer_choice(heap->chart.query)->owners[layer] : NO_ID;
}

static char *label_of(const Query *query, guint32 index)
{
    const Owner *owner = owners_get(query_owners(query), index);
    const Site *line = owner->caller.function != NO_ID ? &owner->caller : &owner->site;
    g_autofree char *name =
        abbreviate_to(code_function(query->code, owner->site.function)->name, LONGEST_NAME);
    if (line->file == NULL)
        return g_steal_pointer(&name);

    g_autofree char *place = site_format(line);
    return g_strdup_printf(line == &owner->site ? _("%s, %s") : _("%s, from %s"), name, place);
}

static void fill_legend(HeapChart *heap)
{
    const Query *query = heap->chart.query;
    guint layer = 0;

    for (; owner_of_layer(heap, layer) != NO_ID; layer++) {
        guint32 owner = owner_of_layer(heap, layer);
        legend_add(heap->legend, (LegendEntry){owner, layer_colour(layer), label_of(query, owner)});
    }
    if (query_owners(query)->owners->len > layer)
        legend_add(heap->legend, (LegendEntry){NO_ID, COLOUR_OTHER, g_strdup(_("Other owners"))});
}

static void update_layers(HeapChart *heap)
{
    const Layers *old = heap->layers;
    if (old != NULL && old->from == heap->seconds.from && old->to == heap->seconds.to)
        return;

    g_free(heap->layers);
    heap->layers = layers_new(heap->chart.query, heap->seconds.from, heap->seconds.to);
}

static double highest_bytes(const HeapChart *heap, guint band_count)
{
    gboolean shows_resident = resident_parts_are_known(heap->chart.query);
    double highest = 0;

    for (guint i = 0; i < LAYER_COLUMNS; i++) {
        const LayerColumn *column = &heap->layers->columns[i];
        highest = fmax(highest, bytes_below(column, band_count));
        highest = fmax(highest, shows_resident ? column->parts.bytes[PART_RESIDENT] : 0);
    }
    return highest;
}

/* From the top down, each over the one above, which leaves no seams between them. */
static void draw_bands(const HeapChart *heap, Canvas *canvas)
{
    const Theme *theme = canvas->theme;

    for (guint band = BAND_COUNT; band-- > 0;) {
        gboolean has_any = FALSE;
        cairo_new_path(canvas->cr);
        cairo_move_to(canvas->cr, x_of(heap, 0), y_of(heap, 0));

        for (guint i = 0; i < LAYER_COLUMNS; i++) {
            const LayerColumn *column = &heap->layers->columns[i];
            double y = y_of(heap, bytes_below(column, band + 1));
            has_any |= band_bytes(column, band) > 0;
            cairo_line_to(canvas->cr, x_of(heap, i), y);
            cairo_line_to(canvas->cr, x_of(heap, i + 1), y);
        }
        cairo_line_to(canvas->cr, x_of(heap, LAYER_COLUMNS), y_of(heap, 0));

        guint layer = band % LAYER_COUNT;
        guint32 selected = heap->chart.selected;
        Colour colour = theme_series(theme, layer_colour(layer));
        if (band >= LAYER_COUNT)
            colour = colour_blend(colour, theme->background, UNTOUCHED_PALENESS);
        if (selected != NO_ID && query_layer_choice(heap->chart.query)->by_owner[selected] != layer)
            colour = colour_blend(colour, theme->background, UNSELECTED_PALENESS);
        canvas_set_colour(canvas, colour);
        if (has_any)
            cairo_fill(canvas->cr);
    }
    cairo_new_path(canvas->cr);
}

static void stroke_as_resident(Canvas *canvas)
{
    canvas_set_colour(canvas, canvas->theme->text);
    cairo_set_line_width(canvas->cr, 1.6);
    cairo_set_line_join(canvas->cr, CAIRO_LINE_JOIN_ROUND);
    cairo_stroke(canvas->cr);
}

static void draw_resident(const HeapChart *heap, Canvas *canvas)
{
    for (guint i = 0; i < LAYER_COLUMNS; i++) {
        double bytes = heap->layers->columns[i].parts.bytes[PART_RESIDENT];
        if (bytes > 0)
            cairo_line_to(canvas->cr, x_of(heap, i + 0.5), y_of(heap, bytes));
        else
            cairo_new_sub_path(canvas->cr);
    }
    stroke_as_resident(canvas);
}

/* Below the legend: what the curve and the pale colours mean. */
static void draw_key(const HeapChart *heap, Canvas *canvas, Box box)
{
    Point at = {box.x + 6, box_bottom(heap->legend->box) + LEGEND_ROW_HEIGHT / 2};
    TextStyle style = {.max_width = box.width - SWATCH_ADVANCE - 6};

    if (resident_parts_are_known(heap->chart.query)) {
        cairo_move_to(canvas->cr, at.x, at.y);
        cairo_line_to(canvas->cr, at.x + SWATCH_SIZE, at.y);
        stroke_as_resident(canvas);
        canvas_text(canvas, (Point){at.x + SWATCH_ADVANCE, at.y},
                    heap->chart.query->processes->len > 1 ? _("Resident, together") : _("Resident"),
                    style);
        at.y += LEGEND_ROW_HEIGHT;
    }

    for (guint i = 0; i < LAYER_COLUMNS; i++) {
        const LayerColumn *column = &heap->layers->columns[i];
        if (y_of(heap, bytes_below(column, LAYER_COUNT)) - 1 <
            y_of(heap, bytes_below(column, BAND_COUNT)))
            continue;

        canvas_fill_rounded(
            canvas, (Box){at.x, at.y - SWATCH_SIZE / 2, SWATCH_SIZE, SWATCH_SIZE}, 2,
            colour_blend(canvas->theme->series[0], canvas->theme->background, UNTOUCHED_PALENESS));
        canvas_text(canvas, (Point){at.x + SWATCH_ADVANCE, at.y}, _("Pale: not touched"), style);
        break;
    }
}

static char *describe_time(const HeapChart *heap, double time)
{
    g_autofree char *moment =
        unit_format_moment(time, viewport_span(&heap->seconds) / LAYER_COLUMNS);
    return g_strdup_printf(_("At %s"), moment);
}

static void draw_mark(const HeapChart *heap, Canvas *canvas)
{
    Box plot = heap->chart.plot;
    if (!(heap->marked_time >= heap->seconds.from && heap->marked_time <= heap->seconds.to))
        return;

    double x = viewport_x(&heap->seconds, plot, heap->marked_time);
    g_autofree char *label =
        heap->marks_peak ? g_strdup(_("Peak")) : describe_time(heap, heap->marked_time);
    TextStyle style = {SMALL_TEXT_SIZE, ALIGN_CENTRE, .is_bold = TRUE};
    double reach = canvas_text_width(canvas, label, style) / 2;

    canvas_line(canvas, (Point){x, plot.y - 6}, (Point){x, box_bottom(plot)}, canvas->theme->text);
    canvas_text(canvas,
                (Point){fmin(fmax(x, plot.x + reach), box_right(plot) - reach), plot.y - 15}, label,
                style);
}

static void draw(Chart *chart, Canvas *canvas)
{
    HeapChart *heap = (HeapChart *)chart;
    Box bounds = chart->bounds;
    double legend_width = fmin(fmax(legend_natural_width(heap->legend, canvas), KEY_WIDTH),
                               LEGEND_SHARE * bounds.width);
    chart->plot = (Box){AXIS_LEFT_MARGIN, TOP_MARGIN,
                        bounds.width - AXIS_LEFT_MARGIN - LEGEND_GAP - legend_width - 6,
                        bounds.height - TOP_MARGIN - AXIS_BOTTOM_MARGIN};
    Box legend_box = {box_right(chart->plot) + LEGEND_GAP, TOP_MARGIN - 6, legend_width,
                      bounds.height - TOP_MARGIN - 2 * LEGEND_ROW_HEIGHT};
    update_layers(heap);

    double highest = fmin(highest_bytes(heap, BAND_COUNT),
                          (1 + MOST_UNTOUCHED_PER_TOUCHED) * highest_bytes(heap, LAYER_COUNT));
    heap->top = axis_draw_values(canvas, chart->plot, highest, UNIT_BYTES, _("Live bytes"));
    axis_draw_time(canvas, chart->plot, &heap->seconds);
    draw_bands(heap, canvas);
    if (resident_parts_are_known(chart->query))
        draw_resident(heap, canvas);
    draw_mark(heap, canvas);
    legend_draw(heap->legend, canvas, legend_box, chart->selected);
    draw_key(heap, canvas, legend_box);

    if (chart->has_pointer && box_holds(chart->plot, chart->pointer))
        canvas_line(canvas, (Point){chart->pointer.x, chart->plot.y},
                    (Point){chart->pointer.x, box_bottom(chart->plot)}, canvas->theme->dim_text);
}

/* LAYER_COUNT above them all. */
static guint layer_at(const HeapChart *heap, Point point)
{
    for (guint band = 0; box_holds(heap->chart.plot, point) && band < BAND_COUNT; band++) {
        if (y_of(heap, bytes_below(column_at(heap, point), band + 1)) < point.y)
            return band % LAYER_COUNT;
    }
    return LAYER_COUNT;
}

static guint32 item_at(Chart *chart, Point point)
{
    const HeapChart *heap = (HeapChart *)chart;
    guint32 entry = legend_index_at(heap->legend, point);
    return entry != NO_ID ? legend_entry(heap->legend, entry)->item
                          : owner_of_layer(heap, layer_at(heap, point));
}

static Readout *read_out(Chart *chart, Point point)
{
    const HeapChart *heap = (HeapChart *)chart;
    if (!box_holds(chart->plot, point))
        return NULL;

    const LayerColumn *column = column_at(heap, point);
    Readout *readout = readout_new(describe_time(heap, column->busiest_time));
    guint layer = layer_at(heap, point);
    if (layer < LAYER_COUNT) {
        /* The legend has the layers in their order, and then the others. */
        const char *label =
            legend_entry(heap->legend, MIN(layer, heap->legend->entries->len - 1))->label;
        readout_add_coloured(
            readout, layer_colour(layer), label,
            unit_format(UNIT_BYTES, column->touched[layer] + column->untouched[layer]));
    }

    guint count = resident_parts_are_known(chart->query) ? PART_COUNT : PART_LIVE + 1;
    for (ResidentPart part = 0; part < count; part++) {
        char *bytes = resident_part_describe(&column->parts, part);
        if (bytes != NULL)
            readout_add(readout, resident_part_title(part), bytes);
    }
    return readout;
}

static void select_neighbour(HeapChart *heap, gboolean goes_up)
{
    guint32 selected = heap->chart.selected;
    guint layer =
        selected != NO_ID ? query_layer_choice(heap->chart.query)->by_owner[selected] : LAYER_COUNT;

    if (layer >= LAYER_OF_OTHERS)
        layer = 0;
    else if (goes_up && owner_of_layer(heap, layer + 1) != NO_ID)
        layer++;
    else if (!goes_up && layer > 0)
        layer--;
    heap->chart.selected = owner_of_layer(heap, layer);
}

/* Up and down pick an owner; left and right move through time. */
static void step(Chart *chart, ChartStep direction)
{
    Box plot = chart->plot;
    if (direction == CHART_STEP_UP || direction == CHART_STEP_DOWN) {
        select_neighbour((HeapChart *)chart, direction == CHART_STEP_UP);
        return;
    }

    double share = direction == CHART_STEP_LEFT ? -KEYBOARD_STEP_SHARE : KEYBOARD_STEP_SHARE;
    double x =
        (chart->has_pointer ? chart->pointer.x : plot.x + plot.width / 2) + share * plot.width;
    if (x < plot.x || x > box_right(plot))
        viewport_pan(chart->viewport, share);
    update_layers((HeapChart *)chart);
    chart_point_at(chart, (Point){CLAMP(x, plot.x, box_right(plot)), plot.y});
}

static void heap_chart_free(Chart *chart)
{
    HeapChart *heap = (HeapChart *)chart;
    legend_free(heap->legend);
    g_free(heap->layers);
    g_free(heap);
}

Chart *heap_chart_new(const Query *query)
{
    static const ChartKind kind = {.draw = draw,
                                   .item_at = item_at,
                                   .read_out = read_out,
                                   .step = step,
                                   .free = heap_chart_free};

    HeapChart *heap = g_new0(HeapChart, 1);
    heap->chart = chart_base(&kind, query);
    heap->seconds = viewport_over(query->from, query->to, SHORTEST_TIME_IN_VIEW);
    heap->chart.viewport = &heap->seconds;
    heap->legend = legend_new();
    heap->top = 1;
    heap->marked_time = NAN;
    fill_legend(heap);
    update_layers(heap);
    return &heap->chart;
}

void heap_chart_mark(Chart *chart, double time, gboolean is_peak)
{
    ((HeapChart *)chart)->marked_time = time;
    ((HeapChart *)chart)->marks_peak = is_peak;
}

double heap_chart_pointed_time(const Chart *chart)
{
    if (!chart->has_pointer || !box_holds(chart->plot, chart->pointer))
        return NAN;
    return column_at((const HeapChart *)chart, chart->pointer)->busiest_time;
}
