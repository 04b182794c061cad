/* The messages of a space-time diagram. Of too many to tell apart, an even sample is drawn. */
#pragma once

#include "features/messages/charts/trace_chart.h"

typedef struct {
    MessageId id;
    Point from; /* Cut to the plot. */
    Point to;
    gboolean is_unmatched;
    gboolean is_of_picked_pair;
    gboolean has_head;
} Arrow;

typedef struct {
    Flights *flights;
    GArray *unmatched; /* MessageIds, which are few and should not be lost in the sample. */
    GArray *messages;  /* The MessageIds that are to be drawn. */
    guint64 count;     /* Of those in view. */
    GArray *drawn;     /* Arrows. */
} Arrows;

Arrows *arrows_new(const Tally *tally);
void arrows_free(Arrows *arrows);

/* Chooses the messages for the time in view. */
void arrows_choose(Arrows *arrows, const TraceChart *trace_chart);
void arrows_draw(Arrows *arrows, const TraceChart *trace_chart, Canvas *canvas);

/* These two go by what was last drawn, and give NULL if there is none. */
const Arrow *arrows_near(const Arrows *arrows, Point point);
const Arrow *arrows_find(const Arrows *arrows, MessageId id);
