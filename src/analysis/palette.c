#include "analysis/palette.h"

Palette palette_of(const Analysis *analysis)
{
    const GArray *functions = analysis->flat->functions;
    Palette palette;

    for (guint i = 0; i < COLOUR_COUNT; i++) {
        FunctionId function = i < functions->len ? g_array_index(functions, FunctionId, i) : NO_ID;
        gboolean is_coloured =
            function != NO_ID && analysis_function_colour(analysis, function) != COLOUR_OTHER;
        palette.functions[analysis->colours_by_position[i]] = is_coloured ? function : NO_ID;
        palette.processes[i] = NO_ID;
    }
    for (guint i = 0; i < analysis->profile->processes->len; i++) {
        if (analysis->process_colours[i] >= 0)
            palette.processes[analysis->process_colours[i]] = i;
    }
    return palette;
}

static guint32 find_process_of(const Profile *profile, const Profile *other, guint32 index)
{
    if (index == NO_ID)
        return NO_ID;

    const ProcessKey *wanted = &profile_process(other, index)->key;
    for (guint i = 0; i < profile->processes->len; i++) {
        const ProcessKey *key = &profile_process(profile, i)->key;
        if (key->pid == wanted->pid && key->start_since_boot == wanted->start_since_boot &&
            g_strcmp0(key->host, wanted->host) == 0)
            return i;
    }
    return NO_ID;
}

Palette palette_translate(const Palette *palette, const Profile *from, const Profile *to)
{
    Palette translated;

    for (guint i = 0; i < COLOUR_COUNT; i++) {
        translated.functions[i] =
            code_find_function_of(to->code, from->code, palette->functions[i]);
        translated.processes[i] = find_process_of(to, from, palette->processes[i]);
    }
    return translated;
}

/* The first that nobody had, or else the last of the rest, whose earlier holder mattered least. */
static ColourIndex find_spare(const guint32 *kept, const gboolean *is_taken)
{
    ColourIndex spare = 0;

    for (ColourIndex colour = 0; colour < COLOUR_COUNT; colour++) {
        if (is_taken[colour])
            continue;
        if (kept[colour] == NO_ID)
            return colour;
        spare = colour;
    }
    return spare;
}

/* Gives each of `holders` its colour in `kept`, and newcomers a spare one. */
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

    for (ColourIndex own = 0; own < COLOUR_COUNT; own++) {
        if (new_colours[own] == COLOUR_OTHER) {
            new_colours[own] = find_spare(kept, is_taken);
            is_taken[new_colours[own]] = TRUE;
        }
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
