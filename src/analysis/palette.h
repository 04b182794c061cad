/* Who has which colour. An analysis hands its colours out by cost; with a palette, routines and
 * processes keep theirs under another filter, and as a run grows. */
#pragma once

#include "analysis/analysis.h"

/* By colour, with NO_ID for a free one. */
typedef struct {
    FunctionId functions[COLOUR_COUNT];
    guint32 processes[COLOUR_COUNT];
} Palette;

Palette palette_of(const Analysis *analysis);

/* For another loading of the run. */
Palette palette_translate(const Palette *palette, const Profile *from, const Profile *to);

/* The palette is of the same profile. */
void palette_apply(const Palette *palette, Analysis *analysis);
