#include "query/palette.h"

/* A thinner slice of a pie could not be seen. */
#define SMALLEST_COLOURED_SHARE 0.005

/* Pages are composed on one thread, and drawn on another. */
G_LOCK_DEFINE_STATIC(palettes);

Palette palette_empty(void)
{
    Palette palette;
    memset(&palette, 0xff, sizeof palette);
    G_STATIC_ASSERT(NO_ID == 0xffffffff);
    return palette;
}

static Palette *palette_new(const Query *query)
{
    Palette palette = palette_empty();
    return g_memdup2(&palette, sizeof palette);
}

static Palette *own_palette(const Query *query);
QUERY_DEFINE_CACHED(Palette *, own_palette, palette_new, g_free)

Palette palette_of(const Query *query)
{
    G_LOCK(palettes);
    Palette palette = *own_palette(query);
    G_UNLOCK(palettes);
    return palette;
}

void palette_keep(const Query *query, const Palette *palette)
{
    G_LOCK(palettes);
    *own_palette(query) = *palette;
    G_UNLOCK(palettes);
}

void palette_fill_gaps(Palette *palette, const Palette *other)
{
    Palette empty = palette_empty();
    for (PaletteKind kind = 0; kind < PALETTE_KIND_COUNT; kind++) {
        if (memcmp(palette->holders[kind], empty.holders[kind], sizeof empty.holders[kind]) == 0)
            memcpy(palette->holders[kind], other->holders[kind], sizeof empty.holders[kind]);
    }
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
        translated.holders[PALETTE_FUNCTIONS][i] =
            code_find_function_of(to->code, from->code, palette->holders[PALETTE_FUNCTIONS][i]);
        translated.holders[PALETTE_PROCESSES][i] =
            find_process_of(to, from, palette->holders[PALETTE_PROCESSES][i]);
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

void palette_assign(const Query *query, PaletteKind kind, const guint32 *holders,
                    ColourIndex *colours)
{
    G_LOCK(palettes);
    guint32 *given = own_palette(query)->holders[kind];
    match(holders, given, colours);
    for (guint i = 0; i < COLOUR_COUNT; i++)
        given[colours[i]] = holders[i];
    G_UNLOCK(palettes);
}

static gboolean is_coloured(const Query *query, const FunctionCost *cost)
{
    return cost->position < COLOUR_COUNT &&
           query_share(query, cost->self) >= SMALLEST_COLOURED_SHARE;
}

static ColourIndex *colour_costliest(const Query *query)
{
    const Flat *flat = query_flat(query);
    guint32 holders[COLOUR_COUNT];

    for (guint i = 0; i < COLOUR_COUNT; i++) {
        gboolean is_holder = i < flat->functions->len &&
                             is_coloured(query, &flat->by_function[flat_function(flat, i)]);
        holders[i] = is_holder ? flat_function(flat, i) : NO_ID;
    }

    ColourIndex *colours = g_new(ColourIndex, COLOUR_COUNT);
    palette_assign(query, PALETTE_FUNCTIONS, holders, colours);
    return colours;
}

static const ColourIndex *colours_by_position(const Query *query);
QUERY_DEFINE_CACHED(const ColourIndex *, colours_by_position, colour_costliest, g_free)

ColourIndex query_function_colour(const Query *query, FunctionId function)
{
    const FunctionCost *cost = &query_flat(query)->by_function[function];
    if (!is_coloured(query, cost))
        return COLOUR_OTHER;
    return activity_is_wait(query->code, function) ? COLOUR_WAITING
                                                   : colours_by_position(query)[cost->position];
}
