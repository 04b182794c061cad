#include "present/charts/chart.h"

#define SMALLEST_WIDTH 200.0
#define SMALLEST_HEIGHT 130.0

Chart chart_base(const ChartKind *kind, const Query *query)
{
    return (Chart){.kind = kind,
                   .query = query,
                   .smallest_height = SMALLEST_HEIGHT,
                   .selected = NO_ID,
                   .plot = {0, 0, 1, 1}};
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
    chart->bounds = (Box){0, 0, MAX(width, SMALLEST_WIDTH), MAX(height, chart->smallest_height)};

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

static void zoom_axis(Viewport *viewport, double factor, double share_of_view)
{
    if (viewport != NULL)
        viewport_zoom(viewport, factor,
                      viewport->from + CLAMP(share_of_view, 0, 1) * viewport_span(viewport));
}

void chart_zoom(Chart *chart, double factor)
{
    Box plot = chart->plot;
    Point centre = {plot.x + plot.width / 2, plot.y + plot.height / 2};
    Point anchor = chart->has_pointer ? chart->pointer : centre;

    zoom_axis(chart->viewport, factor, (anchor.x - plot.x) / plot.width);
    zoom_axis(chart->upright_viewport, factor, (anchor.y - plot.y) / plot.height);
}

static void show_whole_axis(Viewport *viewport)
{
    if (viewport != NULL)
        viewport_show(viewport, viewport->lowest, viewport->highest);
}

void chart_reset_zoom(Chart *chart)
{
    show_whole_axis(chart->viewport);
    show_whole_axis(chart->upright_viewport);
}

void chart_drag(Chart *chart, Point distance)
{
    if (chart->viewport != NULL)
        viewport_pan(chart->viewport, -distance.x / chart->plot.width);
    if (chart->upright_viewport != NULL)
        viewport_pan(chart->upright_viewport, -distance.y / chart->plot.height);
}

gboolean chart_zoom_to_selection(Chart *chart)
{
    if (chart->kind->zoom_to_selection == NULL || chart->selected == NO_ID)
        return FALSE;
    chart->kind->zoom_to_selection(chart);
    chart->has_pointer = FALSE;
    return TRUE;
}
