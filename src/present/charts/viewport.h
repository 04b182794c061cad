/* The part of an axis that is in view. */
#pragma once

#include "present/charts/canvas.h"

typedef struct {
    double lowest;
    double highest;
    double narrowest; /* The least that can be in view. */
    double from;
    double to;
} Viewport;

/* With all of it in view. */
Viewport viewport_over(double lowest, double highest, double narrowest);

/* Each of these keeps within the limits. */
void viewport_show(Viewport *viewport, double from, double to);
void viewport_zoom(Viewport *viewport, double factor, double anchor);
void viewport_pan(Viewport *viewport, double share_of_view);
void viewport_bring_into_view(Viewport *viewport, double value);

gboolean viewport_is_zoomed(const Viewport *viewport);

static inline double viewport_span(const Viewport *viewport)
{
    return viewport->to - viewport->from;
}

static inline double viewport_x(const Viewport *viewport, Box plot, double value)
{
    return plot.x + (value - viewport->from) / viewport_span(viewport) * plot.width;
}

static inline double viewport_value(const Viewport *viewport, Box plot, double x)
{
    return viewport->from + (x - plot.x) / plot.width * viewport_span(viewport);
}
