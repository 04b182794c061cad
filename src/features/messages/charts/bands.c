#include "features/messages/charts/bands.h"

#include <math.h>

enum {
    MOST_CELLS = 40000, /* Each is a search that mostly misses the caches. */
    FEWEST_COLUMNS = 16,
    THINNEST_STACK = 5,
};

guint bands_column_count(double width, guint row_count)
{
    guint affordable = MAX(MOST_CELLS / row_count, FEWEST_COLUMNS);
    return (guint)CLAMP(width, 1, affordable);
}

/* The colour of the part of a column between two heights. */
static guint32 mix(const BandColumn *column, const Theme *theme, double low, double high)
{
    Colour colour = theme->background;
    double reached = 0;

    for (int i = 0; i < BAND_LAYERS; i++) {
        double top = reached + column->shares[i];
        double part = (MIN(top, high) - MAX(reached, low)) / (high - low);
        reached = top;
        if (part <= 0)
            continue;

        Colour layer = theme_series(theme, column->colours[i]);
        colour.red += part * (layer.red - theme->background.red);
        colour.green += part * (layer.green - theme->background.green);
        colour.blue += part * (layer.blue - theme->background.blue);
    }
    return 0xffU << 24 | (guint32)(colour.red * 255 + 0.5) << 16 |
           (guint32)(colour.green * 255 + 0.5) << 8 | (guint32)(colour.blue * 255 + 0.5);
}

static void paint_band(cairo_surface_t *image, const Theme *theme, const BandColumn *columns,
                       int top, int height)
{
    gboolean is_stacked = height >= THINNEST_STACK;

    for (int y = 0; y < height && top + y < cairo_image_surface_get_height(image); y++) {
        guint32 *pixels = (guint32 *)(cairo_image_surface_get_data(image) +
                                      (gsize)(top + y) * cairo_image_surface_get_stride(image));
        double high = is_stacked ? 1 - (double)y / height : 1;
        double low = is_stacked ? high - 1.0 / height : 0;
        for (int x = 0, width = cairo_image_surface_get_width(image); x < width; x++)
            pixels[x] = mix(&columns[x], theme, low, high);
    }
}

void bands_draw(const TraceChart *trace_chart, Canvas *canvas, double thickness, BandFiller fill,
                gconstpointer data)
{
    Box plot = trace_chart->chart.plot;
    guint row_count = trace_chart->tally->lanes->len;
    int height = (int)ceil(plot.height);
    guint band_count = MIN(row_count, (guint)height);
    guint column_count = bands_column_count(plot.width, band_count);
    g_autofree BandColumn *columns = g_new(BandColumn, column_count);
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, (int)column_count, height);

    /* Of more lanes than there are pixels, each pixel shows one. */
    for (guint band = 0; band < band_count && cairo_surface_status(image) == 0; band++) {
        double middle = (band + 0.5) * plot.height / band_count;
        int top = (int)MAX(lround(middle - thickness / 2), 0);
        memset(columns, 0, column_count * sizeof *columns);
        fill(data, (guint)((guint64)band * row_count / band_count), columns, column_count);
        paint_band(image, canvas->theme, columns, top, (int)MAX(ceil(thickness), 1));
    }
    cairo_surface_mark_dirty(image);

    cairo_save(canvas->cr);
    cairo_translate(canvas->cr, plot.x, plot.y);
    cairo_scale(canvas->cr, plot.width / column_count, 1);
    cairo_set_source_surface(canvas->cr, image, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(canvas->cr), CAIRO_FILTER_NEAREST);
    cairo_paint(canvas->cr);
    cairo_restore(canvas->cr);
    cairo_surface_destroy(image);
}
