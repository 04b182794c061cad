#include "analysis/palette.h"

Palette palette_of(const Analysis *analysis)
{
    const GArray *functions = analysis->flat->functions;
    Palette palette;

    for (guint i = 0; i < COLOUR_COUNT; i++) {
        palette.functions[analysis->colours_by_position[i]] =
            i < functions->len ? g_array_index(functions, FunctionId, i) : NO_ID;
        palette.processes[i] = NO_ID;
    }
    for (guint i = 0; i < analysis->profile->processes->len; i++) {
        if (analysis->process_colours[i] >= 0)
            palette.processes[analysis->process_colours[i]] = i;
    }
    return palette;
}

/* Gives each of `holders` its colour in `kept`. Newcomers take the last of the rest, whose earlier
 * holders mattered least. */
static void match(const guint32 *holders, const guint32 *kept, ColourIndex *new_colours)
{
    gboolean is_taken[COLOUR_COUNT] = {FALSE};

    for (ColourIndex own = 0; own < COLOUR_COUNT; own++) {
        new_colours[own] = COLOUR_OTHER;
        for (ColourIndex colour = 0; colour < COLOUR_COUNT && holders[own] != NO_ID; colour++) {
            if (kept[colour] == holders[own]) {
                new_colours[own] = colour;
                is_taken[colour] = TRUE;
            }
        }
    }

    ColourIndex spare = COLOUR_COUNT - 1;
    for (ColourIndex own = 0; own < COLOUR_COUNT; own++) {
        while (spare > 0 && is_taken[spare])
            spare--;
        if (new_colours[own] == COLOUR_OTHER)
            new_colours[own] = spare--;
    }
}

void palette_apply(const Palette *palette, Analysis *analysis)
{
    Palette own = palette_of(analysis);
    ColourIndex new_colours[COLOUR_COUNT];

    match(own.functions, palette->functions, new_colours);
    for (guint i = 0; i < COLOUR_COUNT; i++)
        analysis->colours_by_position[i] = new_colours[analysis->colours_by_position[i]];

    match(own.processes, palette->processes, new_colours);
    for (ColourIndex colour = 0; colour < COLOUR_COUNT; colour++) {
        if (own.processes[colour] != NO_ID)
            analysis->process_colours[own.processes[colour]] = new_colours[colour];
    }
}
