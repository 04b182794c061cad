/* Who has which colour. The same function or process has the same one in every view, and the rest
 * share a grey. With a palette they also keep it under another filter, and as a run grows. */
#pragma once

#include "query/activity.h"
#include "query/flat.h"

typedef int ColourIndex;

enum {
    COLOUR_WAITING = -2,
    COLOUR_OTHER = -1,
    COLOUR_COUNT = 9,

    /* In the charts that are of activities, and not of routines. */
    COLOUR_WORKING = 0,
    COLOUR_IN_MPI = 1,
};

typedef enum {
    PALETTE_FUNCTIONS,
    PALETTE_PROCESSES,
    PALETTE_KIND_COUNT,
} PaletteKind;

typedef struct {
    guint32 holders[PALETTE_KIND_COUNT][COLOUR_COUNT]; /* By colour, with NO_ID for a free one. */
} Palette;

ColourIndex query_function_colour(const Query *query, FunctionId function);

/* Hands out colours, once for each kind, to COLOUR_COUNT holders, which may be NO_ID. */
void palette_assign(const Query *query, PaletteKind kind, const guint32 *holders,
                    ColourIndex *colours);

Palette palette_empty(void);

/* What the query has handed out so far, and for the other kinds what it was to keep. */
Palette palette_of(const Query *query);

/* Before the query hands out any colour. The palette is of the same profile. */
void palette_keep(const Query *query, const Palette *palette);

/* For the kinds of which the palette has no holder, takes those of `other`. */
void palette_fill_gaps(Palette *palette, const Palette *other);

/* For another loading of the run. */
Palette palette_translate(const Palette *palette, const Profile *from, const Profile *to);

static inline ColourIndex activity_colour(Activity activity)
{
    if (activity == ACTIVITY_WAITING)
        return COLOUR_WAITING;
    return activity == ACTIVITY_IN_MPI ? COLOUR_IN_MPI : COLOUR_WORKING;
}
