/* A list of colours and their names, which can be pointed at. */
#pragma once

#include "present/charts/canvas.h"

#define LEGEND_ROW_HEIGHT 21.0

typedef struct {
    guint32 item; /* NO_ID for one that stands for many. */
    ColourIndex colour;
    char *label;
    char *value; /* May be NULL. */
} LegendEntry;

typedef struct {
    GArray *entries;
    Box box; /* As last drawn. */
} Legend;

Legend *legend_new(void);
void legend_free(Legend *legend);

/* Takes over the entry's strings. */
void legend_add(Legend *legend, LegendEntry entry);

double legend_natural_width(const Legend *legend, Canvas *canvas);
double legend_natural_height(const Legend *legend);

/* Draws the rows closer together if the box is low. */
void legend_draw(Legend *legend, Canvas *canvas, Box box, guint32 selected);

/* NO_ID outside the legend. */
guint32 legend_index_at(const Legend *legend, Point point);

static inline const LegendEntry *legend_entry(const Legend *legend, guint index)
{
    return &g_array_index(legend->entries, LegendEntry, index);
}
