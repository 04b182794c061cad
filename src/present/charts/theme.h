/* The colours of charts and reports. */
#pragma once

#include "query/palette.h"

typedef struct {
    double red;
    double green;
    double blue;
} Colour;

typedef struct {
    Colour background;
    Colour panel;
    Colour text;
    Colour dim_text;
    Colour grid;
    Colour other;
    Colour waiting;
    Colour heat; /* Tints costly lines. */
    Colour series[COLOUR_COUNT];
} Theme;

extern const Theme theme_light;
extern const Theme theme_dark;

Colour theme_series(const Theme *theme, ColourIndex index);

/* Behind a line of source whose heat is from 0 to 1. */
Colour theme_heat(const Theme *theme, double heat);

/* Goes from `from` at 0 to `to` at 1. */
Colour colour_blend(Colour from, Colour to, double part);

/* Black or white, whichever can be read on it. */
Colour colour_for_text_on(Colour background);
