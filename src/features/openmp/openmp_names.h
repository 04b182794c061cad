/* Gives the bodies that a compiler has outlined from OpenMP constructs the names of their source:
 * producto._omp_fn.0 and .omp_outlined. both become "producto [OpenMP line 12]". */
#pragma once

#include "model/profile.h"

void openmp_name_bodies(Profile *profile);
