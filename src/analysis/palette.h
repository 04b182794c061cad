/* Who has which colour. An analysis hands its colours out by cost; with a palette, routines and
 * processes keep theirs under another filter. */
#pragma once

#include "analysis/analysis.h"

/* By colour, with NO_ID for a free one. */
typedef struct {
    FunctionId functions[COLOUR_COUNT];
    guint32 processes[COLOUR_COUNT];
} Palette;

Palette palette_of(const Analysis *analysis);

/* The palette is of the same profile. */
void palette_apply(const Palette *palette, Analysis *analysis);
