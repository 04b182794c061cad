/* Finds each routine's counterpart in another run, which may be of another build. */
#pragma once

#include "query/flat.h"

enum {
    BEFORE,
    AFTER,
    SIDE_COUNT,
};

/* Gives counterparts the same number, counting from 0 and beginning with those of the later run.
 * `numbers` gets an array by function for each side, which the caller frees. */
void baseline_match_routines(const Query *const sides[SIDE_COUNT], guint32 *numbers[SIDE_COUNT]);
