/* Gives each stack of an OpenMP program a twin that reads as the source does: the runtime's frames
 * are gone, a body stands under the function that holds its pragma, and waiting for the team is
 * nobody's callee. Fills in Code.folded_stacks. */
#pragma once

#include "model/code.h"

/* After openmp_name_bodies(). */
void openmp_fold_stacks(Code *code);
