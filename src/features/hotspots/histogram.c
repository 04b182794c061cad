#include "features/hotspots/histogram.h"

#include "features/hotspots/routine_marks.h"
#include "present/charts/axis.h"

#include <glib/gi18n.h>
#include <math.h>

#define FLAG_STRIP_HEIGHT 34.0
#define BAND_HEIGHT 20.0
#define RIGHT_MARGIN 18.0
#define AUTOMATIC_BAR_WIDTH 4.0
#define THINNEST_BAR 2.0
#define POINTER_REACH 6.0
#define FEWEST_BYTES_IN_VIEW 32.0

enum {
    MOST_HITS_TO_SORT_ON_DEMAND = 50000,
};

typedef struct {
    Chart chart;
    GHashTable *all_hits; /* By module, of those that have been asked for. */
    Hits *hits;
    Viewport addresses;
    guint64 chosen_size;
    guint64 bucket_size;
    GArray *shown; /* Of those in view, the tallest in each column of pixels, and the selected. */
    Box band;
    double top; /* Hits at the top of the plot. */
} Histogram;

static gboolean next_bucket(const Histogram *histogram, guint *position, Bucket *bucket)
{
    return hits_next_bucket(histogram->hits, histogram->bucket_size, position, bucket);
}

static const Bucket *shown_at(const Histogram *histogram, guint index)
{
    return &g_array_index(histogram->shown, Bucket, index);
}

static void choose_bucket_size(Histogram *histogram)
{
    double bytes_per_bar =
        viewport_span(&histogram->addresses) * AUTOMATIC_BAR_WIDTH / histogram->chart.plot.width;

    histogram->bucket_size = histogram->chosen_size != HISTOGRAM_AUTOMATIC_BUCKETS
                                 ? histogram->chosen_size
                                 : (guint64)exp2(CLAMP(ceil(log2(bytes_per_bar)), 0, 62));
}

static gboolean is_in_view(const Histogram *histogram, const Bucket *bucket)
{
    return (double)bucket->start + (double)bucket->size > histogram->addresses.from &&
           (double)bucket->start < histogram->addresses.to;
}

static Box bar_of(const Histogram *histogram, const Bucket *bucket)
{
    Box plot = histogram->chart.plot;
    double start = (double)bucket->start;
    double left = fmax(viewport_x(&histogram->addresses, plot, start), plot.x);
    double right = viewport_x(&histogram->addresses, plot, start + (double)bucket->size);
    double width = round(fmin(right, box_right(plot))) - round(left);
    double height = fmax(1, plot.height * (double)bucket->cost.hits / histogram->top);

    return (Box){round(left), box_bottom(plot) - height, fmax(width - 1, THINNEST_BAR), height};
}

/* Among bars that are too thin to aim at, the tallest within reach. */
static const Bucket *bucket_near(const Histogram *histogram, Point point)
{
    const Bucket *best = NULL;
    double best_score = 0;
    if (!box_holds(histogram->chart.plot, point))
        return NULL;

    for (guint i = 0; i < histogram->shown->len; i++) {
        const Bucket *bucket = shown_at(histogram, i);
        Box bar = bar_of(histogram, bucket);
        double distance = fmax(0, fmax(bar.x - point.x, point.x - box_right(bar)));
        double score = (distance == 0 ? histogram->top : 0) + (double)bucket->cost.hits;
        if (distance <= POINTER_REACH && score > best_score) {
            best = bucket;
            best_score = score;
        }
    }
    return best;
}

static gboolean holds_selection(const Histogram *histogram, const Bucket *bucket)
{
    if (histogram->chart.selected == NO_ID)
        return FALSE;

    const Frame *selected = code_frame(histogram->chart.query->code, histogram->chart.selected);
    return selected->module == histogram->hits->module &&
           selected->address - bucket->start < bucket->size;
}

static void choose_shown(Histogram *histogram)
{
    const Viewport *addresses = &histogram->addresses;
    double pixels_per_byte = histogram->chart.plot.width / viewport_span(addresses);
    GArray *shown = g_array_set_size(histogram->shown, 0);
    int last_column = -1;
    Bucket bucket;

    for (guint position = 0; next_bucket(histogram, &position, &bucket);) {
        if (!is_in_view(histogram, &bucket))
            continue;

        int column = (int)(MAX((double)bucket.start - addresses->from, 0) * pixels_per_byte);
        gboolean is_selected = holds_selection(histogram, &bucket);
        if (column != last_column || is_selected)
            g_array_append_val(shown, bucket);
        else if (bucket.cost.hits > shown_at(histogram, shown->len - 1)->cost.hits)
            g_array_index(shown, Bucket, shown->len - 1) = bucket;
        last_column = is_selected ? -1 : column;
    }
}

static void draw_bar(const Histogram *histogram, Canvas *canvas, const Bucket *bucket,
                     gboolean is_pointed_at)
{
    const Query *query = histogram->chart.query;
    const Theme *theme = canvas->theme;
    Box plot = histogram->chart.plot;
    Box bar = bar_of(histogram, bucket);
    FunctionId function = code_site(query->code, bucket->hottest, 0)->function;
    Colour colour = theme_series(theme, query_function_colour(query, function));

    if (holds_selection(histogram, bucket)) {
        Box highlight = {bar.x - 2, plot.y, bar.width + 4, plot.height};
        canvas_fill(canvas, highlight, colour_blend(colour, theme->background, 0.82));
    }
    canvas_fill(canvas, bar, colour_blend(colour, theme->text, is_pointed_at ? 0.35 : 0));
}

static char *title_of_values(const Histogram *histogram)
{
    if (histogram->bucket_size == 1)
        return g_strdup(_("Hits per instruction"));

    UnitScale scale = unit_scale_for(UNIT_BYTES, (double)histogram->bucket_size);
    return g_strdup_printf(_("Hits per %.0f %s"), (double)histogram->bucket_size / scale.size,
                           scale.symbol);
}

static void draw_axes(Histogram *histogram, Canvas *canvas)
{
    guint64 highest = 1;
    for (guint i = 0; i < histogram->shown->len; i++)
        highest = MAX(highest, shown_at(histogram, i)->cost.hits);

    const Module *module = code_module(histogram->chart.query->code, histogram->hits->module);
    g_autofree char *values_title = title_of_values(histogram);
    g_autofree char *address_title = g_strdup_printf(_("Address in %s"), module->name);
    histogram->top =
        axis_draw_values(canvas, histogram->chart.plot, (double)highest, UNIT_COUNT, values_title);
    axis_draw_addresses(canvas, histogram->band, &histogram->addresses, address_title);
}

static void draw(Chart *chart, Canvas *canvas)
{
    Histogram *histogram = (Histogram *)chart;
    double width = chart->bounds.width - AXIS_LEFT_MARGIN - RIGHT_MARGIN;
    double band_y = chart->bounds.height - AXIS_BOTTOM_MARGIN - BAND_HEIGHT;
    Box strip = {AXIS_LEFT_MARGIN, 2, width, FLAG_STRIP_HEIGHT};
    chart->plot = (Box){strip.x, box_bottom(strip) + 4, width, band_y - box_bottom(strip) - 8};
    histogram->band = (Box){strip.x, band_y, width, BAND_HEIGHT};

    choose_bucket_size(histogram);
    choose_shown(histogram);
    draw_axes(histogram, canvas);
    routine_marks_draw_band(canvas, histogram->band, histogram->hits, &histogram->addresses);
    routine_marks_draw_flags(canvas, strip, chart->plot, histogram->hits, &histogram->addresses);

    const Bucket *pointed_at = chart->has_pointer ? bucket_near(histogram, chart->pointer) : NULL;
    for (guint i = 0; i < histogram->shown->len; i++) {
        const Bucket *bucket = shown_at(histogram, i);
        draw_bar(histogram, canvas, bucket, pointed_at != NULL && bucket == pointed_at);
    }
}

static guint32 item_at(Chart *chart, Point point)
{
    const Bucket *bucket = bucket_near((Histogram *)chart, point);
    return bucket != NULL ? bucket->hottest : NO_ID;
}

static void add_addresses_and_hits(Readout *readout, const Query *query, AddressRange range,
                                   Cost cost)
{
    g_autofree char *hits = unit_format(UNIT_COUNT, (double)cost.hits);
    g_autofree char *share = unit_format(UNIT_SHARE, query_share(query, cost));
    GString *addresses = g_string_new(NULL);

    g_string_printf(addresses, "0x%" G_GINT64_MODIFIER "x", range.start);
    if (range.end - range.start > 1)
        g_string_append_printf(addresses, "–0x%" G_GINT64_MODIFIER "x", range.end - 1);
    readout_add(readout, _("Address"), g_string_free(addresses, FALSE));
    readout_add(readout, _("Hits"), g_strdup_printf("%s (%s)", hits, share));
}

static Readout *read_out_band(const Histogram *histogram, Point point)
{
    const Query *query = histogram->chart.query;
    double address = viewport_value(&histogram->addresses, histogram->band, point.x);
    const HitRoutine *routine = hits_routine_at(histogram->hits, address);
    if (routine == NULL)
        return NULL;

    Readout *readout = readout_new(g_strdup(code_function(query->code, routine->function)->name));
    add_addresses_and_hits(readout, query, routine->range, routine->cost);
    return readout;
}

static Readout *read_out(Chart *chart, Point point)
{
    const Histogram *histogram = (Histogram *)chart;
    const Code *code = chart->query->code;
    if (box_holds(histogram->band, point))
        return read_out_band(histogram, point);

    const Bucket *bucket = bucket_near(histogram, point);
    if (bucket == NULL)
        return NULL;

    const Site *site = code_site(code, bucket->hottest, 0);
    const Site *outermost = code_outermost_site(code, bucket->hottest);
    Readout *readout = readout_new(g_strdup(code_function(code, site->function)->name));
    add_addresses_and_hits(readout, chart->query,
                           (AddressRange){bucket->start, bucket->start + bucket->size},
                           bucket->cost);
    if (site->file != NULL)
        readout_add(readout, bucket->size == 1 ? _("Line") : _("Hottest line"), site_format(site));
    if (outermost != site)
        readout_add(readout, _("Inlined into"),
                    g_strdup(code_function(code, outermost->function)->name));
    return readout;
}

/* NO_ID without hits. */
static FrameId hottest_of_tallest_bucket(const Histogram *histogram)
{
    Bucket tallest = {.hottest = NO_ID};
    Bucket bucket;

    for (guint position = 0; next_bucket(histogram, &position, &bucket);) {
        if (tallest.hottest == NO_ID || bucket.cost.hits > tallest.cost.hits)
            tallest = bucket;
    }
    return tallest.hottest;
}

/* At either end it stays. NO_ID if no bucket is selected. */
static FrameId hottest_beside_selection(const Histogram *histogram, gboolean is_left)
{
    FrameId before = NO_ID;
    Bucket bucket;

    for (guint position = 0; next_bucket(histogram, &position, &bucket); before = bucket.hottest) {
        if (!holds_selection(histogram, &bucket))
            continue;
        if (is_left)
            return before != NO_ID ? before : bucket.hottest;
        next_bucket(histogram, &position, &bucket);
        return bucket.hottest;
    }
    return NO_ID;
}

/* Left and right go from bar to bar. The first step, and one up, goes to the tallest. */
static void step(Chart *chart, ChartStep direction)
{
    Histogram *histogram = (Histogram *)chart;
    choose_bucket_size(histogram);

    FrameId next = direction != CHART_STEP_UP
                       ? hottest_beside_selection(histogram, direction == CHART_STEP_LEFT)
                       : NO_ID;
    if (next == NO_ID)
        next = hottest_of_tallest_bucket(histogram);
    if (next == NO_ID)
        return;

    chart_select(chart, next);
    double address = (double)code_frame(chart->query->code, next)->address + 0.5;
    chart_point_at(chart, (Point){viewport_x(&histogram->addresses, chart->plot, address),
                                  chart->plot.y + chart->plot.height / 3});
}

static void reveal(Chart *chart)
{
    const Frame *frame = code_frame(chart->query->code, chart->selected);
    histogram_set_module(chart, frame->module);
    viewport_bring_into_view(chart->viewport, (double)frame->address + 0.5);
}

static void zoom_to_routine(Chart *chart)
{
    const Frame *frame = code_frame(chart->query->code, chart->selected);
    double start = (double)frame->routine.start;
    double end = (double)frame->routine.end;

    histogram_set_module(chart, frame->module);
    viewport_show(chart->viewport, start - 0.05 * (end - start), end + 0.05 * (end - start));
}

static void histogram_free(Chart *chart)
{
    Histogram *histogram = (Histogram *)chart;
    g_array_unref(histogram->shown);
    g_hash_table_unref(histogram->all_hits);
    g_free(histogram);
}

static Hits *hits_of(Histogram *histogram, ModuleId module)
{
    if (!g_hash_table_contains(histogram->all_hits, GUINT_TO_POINTER(module)))
        g_hash_table_insert(histogram->all_hits, GUINT_TO_POINTER(module),
                            hits_new(histogram->chart.query, module));
    return g_hash_table_lookup(histogram->all_hits, GUINT_TO_POINTER(module));
}

/* So that changing to one of them is quick. */
static void prepare_large_modules(Histogram *histogram)
{
    const GArray *modules = query_flat(histogram->chart.query)->modules;

    for (guint i = 0; i < modules->len; i++) {
        if (g_array_index(modules, ModuleCost, i).self.hits > MOST_HITS_TO_SORT_ON_DEMAND)
            hits_of(histogram, g_array_index(modules, ModuleCost, i).module);
    }
}

Chart *histogram_new(const Query *query, ModuleId module)
{
    static const ChartKind kind = {draw,   item_at,         read_out,      step,
                                   reveal, zoom_to_routine, histogram_free};

    Histogram *histogram = g_new0(Histogram, 1);
    histogram->chart = chart_base(&kind, query);
    histogram->chart.viewport = &histogram->addresses;
    histogram->top = 1;
    histogram->shown = g_array_new(FALSE, FALSE, sizeof(Bucket));
    histogram->all_hits = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)hits_free);
    prepare_large_modules(histogram);
    histogram_set_module(&histogram->chart, module);
    return &histogram->chart;
}

ModuleId histogram_module(const Chart *chart)
{
    return ((const Histogram *)chart)->hits->module;
}

void histogram_set_module(Chart *chart, ModuleId module)
{
    Histogram *histogram = (Histogram *)chart;
    if (histogram->hits != NULL && histogram->hits->module == module)
        return;

    histogram->hits = hits_of(histogram, module);

    AddressRange range = histogram->hits->range;
    histogram->addresses =
        viewport_over((double)range.start, (double)range.end, FEWEST_BYTES_IN_VIEW);
}

void histogram_set_bucket_size(Chart *chart, guint64 size)
{
    ((Histogram *)chart)->chosen_size = size;
}
