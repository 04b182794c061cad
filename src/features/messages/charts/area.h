/* Fills the area under values that each hold for one column of a plot. */
#pragma once

#include "present/charts/canvas.h"

/* `top` is the value at the top of the plot. */
void area_fill(Canvas *canvas, Box plot, const double *values, guint count, double top,
               Colour colour);
