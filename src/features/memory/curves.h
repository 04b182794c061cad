/* Draws processes' readings against time, a pixel at a time and not a reading at a time. */
#pragma once

#include "features/memory/envelope.h"
#include "present/charts/viewport.h"

typedef struct {
    Box plot;
    const Viewport *seconds;
    Gauge gauge;
    double top; /* The value at the top of the plot. */
} CurveFrame;

static inline double curve_y(const CurveFrame *frame, double value)
{
    return box_bottom(frame->plot) - frame->plot.height * value / frame->top;
}

void curve_draw_process(Canvas *canvas, const CurveFrame *frame, const Process *process,
                        Colour colour, double width);

/* The envelope must span the plot exactly. */
void curve_draw_band(Canvas *canvas, const CurveFrame *frame, const Envelope *envelope,
                     Colour colour);
void curve_draw_sum(Canvas *canvas, const CurveFrame *frame, const Envelope *envelope,
                    Colour colour);
