/* Gives stacks to samples that have none, from the numbers of calls between routines. As in gprof,
 * each call of a routine is taken to cost the same, so its callers share its time by their calls.
 */
#pragma once

#include "model/profile.h"

/* For the processes with `has_estimated_stacks`, once their code is named. Their samples come with
 * one frame, and their calls with two: a caller and a callee. */
void stack_estimate_run(Profile *profile);
