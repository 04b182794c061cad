/* Axes with round ticks, and a title that names the unit. */
#pragma once

#include "present/charts/viewport.h"

/* The room that they take beside and below a plot. */
#define AXIS_LEFT_MARGIN 72.0
#define AXIS_BOTTOM_MARGIN 48.0

/* 1, 2 or 5 times a power of ten, and no less than `at_least`. */
double axis_round_step(double at_least);

/* Draws the upright axis and its grid, from zero to a round top at or above `highest`.
 * Returns that top. */
double axis_draw_values(Canvas *canvas, Box plot, double highest, Unit unit, const char *title);

/* These draw the level axis just below `plot`. */
void axis_draw_time(Canvas *canvas, Box plot, const Viewport *seconds);
void axis_draw_addresses(Canvas *canvas, Box plot, const Viewport *addresses, const char *title);

/* With the unit on each tick, in place of a title. */
void axis_draw_time_in_one_line(Canvas *canvas, Box plot, const Viewport *seconds);

/* For an axis that labels itself. */
void axis_draw_tick(Canvas *canvas, Box plot, double x, const char *label);
void axis_draw_title(Canvas *canvas, Box plot, const char *title);
void axis_draw_upright_title(Canvas *canvas, Box plot, const char *title);
