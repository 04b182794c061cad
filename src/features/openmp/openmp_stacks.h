/* The transform that makes the stacks of an OpenMP program read as the source does: the runtime's
 * frames are gone, a body stands under the function that holds its pragma, and waiting for the team
 * is nobody's callee. */
#pragma once

#include "model/profile.h"

/* Adds it to a profile that needs it. After openmp_name_bodies(). */
void openmp_prepare_stacks(Profile *profile);
