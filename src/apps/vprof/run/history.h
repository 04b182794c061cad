/* Where the user is in a run, and where they have been. */
#pragma once

#include "features/registry.h"

typedef struct {
    const View *view;
    Filter *filter;
    Site site; /* The selected routine, or NO_ID, and maybe one of its lines. */
} Place;

#define NO_SITE ((Site){.function = NO_ID})

typedef struct History History;

/* This and history_add() copy the place. */
History *history_new(const Place *first);
void history_free(History *history);

/* Its site may be changed in place, which is not a step to go back from. */
Place *history_current(History *history);

/* Forgets what lay ahead. Does nothing if it is the current place. */
void history_add(History *history, const Place *place);

/* `steps` is negative for going back. */
gboolean history_can_go(const History *history, int steps);
void history_go(History *history, int steps);

/* For when the run has been loaded anew, which gives its routines other ids. */
void history_translate(History *history, const Code *from, const Code *to);
