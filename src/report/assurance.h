/* How far a run can be trusted, topic by topic: what is sound is said as well as what is not. */
#pragma once

#include "analysis/analysis.h"

typedef struct {
    const char *topic;
    char *text;
    gboolean is_sound;
} Assurance;

/* Assurances. A topic that is not sound has one for each of its warnings. */
GArray *assurances_of(const Analysis *analysis);
