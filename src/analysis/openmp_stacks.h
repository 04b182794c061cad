/* Gives each stack of an OpenMP program a twin that reads as the source does: the runtime's frames
 * are gone, a body stands under the function that holds its pragma, and waiting for the team is
 * nobody's callee. Fills in Code.folded_stacks. */
#pragma once

#include "model/profile.h"

/* After openmp_name_bodies(). */
void openmp_fold_stacks(Profile *profile);

/* clang makes a body into two routines, of which one calls the other. Both have hooks. */
void openmp_count_bodies_once(Profile *profile);
