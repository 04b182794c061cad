/* The flame graph: each call is a box as wide as its cost, on top of its caller.
 * Its items are FunctionIds, so that all calls of the selected routine stand out. */
#pragma once

#include "present/charts/chart.h"

/* Inverted, the lowest row holds the routines that did the work, with their callers on top. */
Chart *flame_new(const Query *query, gboolean is_inverted);

/* For a flame graph whose colours say something else than which routine a box is. */
typedef struct {
    Colour (*colour)(const Query *query, const Theme *theme, NodeId node);
    void (*read_out)(const Query *query, NodeId node, Readout *readout);
    const char *caption; /* Untranslated. */
} FlameColouring;

Chart *flame_new_coloured(const Query *query, const FlameColouring *colouring);
