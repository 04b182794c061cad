/* Finds where the waits at a call site begin. Lateness travels: whoever is waited for may only have
 * been waiting too, and so each wait is followed back to a lane that was not. */
#pragma once

#include "features/messages/analysis/tally.h"

typedef struct {
    TraceSiteId site;
    WaitKind kind;
    double seconds;

    /* Set by blame_assign(). */
    guint waiter_count;
    LaneId longest_waiter;
    LaneEntry longest_wait; /* A call, of any lane. */
    LaneId culprit;
    TraceSiteId late_call; /* The one that the culprit came late to. */
    TraceSiteId region;    /* What it was busy with, or NO_ID. */
} Blame;

/* `seconds` must be the tally's, and more than none. */
void blame_assign(const Tally *tally, Blame *blames, guint count);
