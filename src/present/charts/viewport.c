#include "present/charts/viewport.h"

#include <math.h>

Viewport viewport_over(double lowest, double highest, double narrowest)
{
    /* Far from zero, a smaller span would vanish in rounding. */
    narrowest = fmax(narrowest, fmax(fabs(lowest), fabs(highest)) * 1e-12);
    highest = fmax(highest, lowest + narrowest);
    return (Viewport){lowest, highest, narrowest, lowest, highest};
}

void viewport_show(Viewport *viewport, double from, double to)
{
    double span = fmin(fmax(to - from, viewport->narrowest), viewport->highest - viewport->lowest);
    double start = (from + to - span) / 2;

    viewport->from = fmax(viewport->lowest, fmin(start, viewport->highest - span));
    viewport->to = viewport->from + span;
}

void viewport_zoom(Viewport *viewport, double factor, double anchor)
{
    factor = fmin(factor, viewport_span(viewport) / viewport->narrowest);
    viewport_show(viewport, anchor - (anchor - viewport->from) / factor,
                  anchor + (viewport->to - anchor) / factor);
}

void viewport_pan(Viewport *viewport, double share_of_view)
{
    double distance = share_of_view * viewport_span(viewport);
    viewport_show(viewport, viewport->from + distance, viewport->to + distance);
}

void viewport_bring_into_view(Viewport *viewport, double value)
{
    double half = viewport_span(viewport) / 2;
    if (value < viewport->from || value > viewport->to)
        viewport_show(viewport, value - half, value + half);
}

gboolean viewport_is_zoomed(const Viewport *viewport)
{
    return viewport_span(viewport) < (viewport->highest - viewport->lowest) * (1 - 1e-9);
}
