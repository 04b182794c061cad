/* Shows where routines lie along an axis of addresses. */
#pragma once

#include "features/hotspots/hits.h"
#include "present/charts/viewport.h"

/* A block for each routine, named where the name fits. */
void routine_marks_draw_band(Canvas *canvas, Box band, const Hits *hits, const Viewport *viewport);

/* Names the costliest routines in `strip`, above the plot, each with a line down to its place.
 * Names that would overlap are left out. */
void routine_marks_draw_flags(Canvas *canvas, Box strip, Box plot, const Hits *hits,
                              const Viewport *viewport);
