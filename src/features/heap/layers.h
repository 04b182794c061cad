/* The live bytes of the largest owners, in columns of time, for the chart. */
#pragma once

#include "features/heap/resident_parts.h"
#include "query/palette.h"

enum {
    LAYER_OF_OTHERS = COLOUR_COUNT, /* Each layer below it has the colour of its number. */
    LAYER_COUNT,
    LAYER_COLUMNS = 500,
};

typedef struct {
    guint32 owners[COLOUR_COUNT]; /* The largest first, and then NO_ID. */
    guint8 by_owner[];
} LayerChoice;

const LayerChoice *query_layer_choice(const Query *query);

static inline ColourIndex layer_colour(guint layer)
{
    return layer < LAYER_OF_OTHERS ? (ColourIndex)layer : COLOUR_OTHER;
}

/* Each process adds its highest level within the column, so that no peak is lost. */
typedef struct {
    double touched[LAYER_COUNT];
    double untouched[LAYER_COUNT];
    ResidentParts parts;
    double busiest_time; /* When the fullest process had that level, since the run started. */
    double busiest_bytes;
} LayerColumn;

typedef struct {
    double from;
    double to;
    LayerColumn columns[LAYER_COLUMNS];
} Layers;

/* Freed with g_free(). */
Layers *layers_new(const Query *query, double from, double to);
