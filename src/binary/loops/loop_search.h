/* Finds the loops in the hot routines of one module. It comes in two halves, so that the addresses
 * of the loops are named in the same walk over the debug information as those of the samples. */
#pragma once

#include "binary/routine_index.h"
#include "model/loops/loops.h"

typedef struct LoopSearch LoopSearch;

/* `shares` has, for each frame of `code`, the share of the samples that have it on their stack. All
 * frames are of `module`. This adds more, which must be named too. */
LoopSearch *loop_search_begin(const ObjectFile *file, const RoutineIndex *routines, Code *code,
                              ModuleId module, const double *shares);

/* Frees the search. */
void loop_search_finish(LoopSearch *search, Loops *loops);
