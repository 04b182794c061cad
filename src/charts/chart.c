#include "charts/chart.h"

#define SMALLEST_WIDTH 200.0
#define SMALLEST_HEIGHT 130.0

Chart chart_base(const ChartKind *kind, const Analysis *analysis)
{
    return (Chart){.kind = kind, .analysis = analysis, .selected = NO_ID, .plot = {0, 0, 1, 1}};
}

void chart_point_at(Chart *chart, Point point)
{
    chart->has_pointer = TRUE;
    chart->pointer = point;
}

void chart_free(Chart *chart)
{
    chart->kind->free(chart);
}

void chart_draw(Chart *chart, Canvas *canvas, double width, double height)
{
    chart->bounds = (Box){0, 0, MAX(width, SMALLEST_WIDTH), MAX(height, SMALLEST_HEIGHT)};

    cairo_save(canvas->cr);
    canvas_clip(canvas, chart->bounds);
    chart->kind->draw(chart, canvas);

    g_autoptr(Readout) readout = chart_read_out(chart);
    if (readout != NULL)
        readout_draw(readout, canvas, chart->pointer, chart->bounds);
    cairo_restore(canvas->cr);
}

void chart_select(Chart *chart, guint32 item)
{
    if (chart->selected == item)
        return;

    chart->selected = item;
    if (item != NO_ID && chart->kind->reveal != NULL)
        chart->kind->reveal(chart);
}

Readout *chart_read_out(Chart *chart)
{
    return chart->has_pointer ? chart->kind->read_out(chart, chart->pointer) : NULL;
}

void chart_zoom(Chart *chart, double factor)
{
    Box plot = chart->plot;
    double x = chart->has_pointer ? CLAMP(chart->pointer.x, plot.x, box_right(plot))
                                  : plot.x + plot.width / 2;
    if (chart->viewport != NULL)
        viewport_zoom(chart->viewport, factor, viewport_value(chart->viewport, plot, x));
}

void chart_reset_zoom(Chart *chart)
{
    if (chart->viewport != NULL)
        viewport_show(chart->viewport, chart->viewport->lowest, chart->viewport->highest);
}

gboolean chart_zoom_to_selection(Chart *chart)
{
    if (chart->kind->zoom_to_selection == NULL || chart->selected == NO_ID)
        return FALSE;
    chart->kind->zoom_to_selection(chart);
    chart->has_pointer = FALSE;
    return TRUE;
}
