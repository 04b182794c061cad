/* Paints a band for each lane, a column of pixels at a time, so that the cost does not depend on
 * the number of events. Each column is a stack of shares, which blend where a band is too thin. */
#pragma once

#include "features/messages/charts/trace_chart.h"

enum {
    BAND_LAYERS = 3,
};

/* From the bottom up. What the shares leave is the background. */
typedef struct {
    double shares[BAND_LAYERS];
    ColourIndex colours[BAND_LAYERS];
} BandColumn;

/* Fills in the columns of a row, which divide the time in view evenly. They start as zeros. */
typedef void (*BandFiller)(gconstpointer data, guint row, BandColumn *columns, guint count);

void bands_draw(const TraceChart *trace_chart, Canvas *canvas, double thickness, BandFiller fill,
                gconstpointer data);

/* One for each pixel, unless so many rows would then take too long. */
guint bands_column_count(double width, guint row_count);

static inline double bands_column_start(const TraceChart *trace_chart, guint column, guint count)
{
    return trace_chart->trace_state->playhead.time.from +
           viewport_span(&trace_chart->trace_state->playhead.time) * column / count;
}
