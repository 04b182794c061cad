/* Moves each loop to the line of its "for" or "do". gfortran's vector loops, and the loops of gcc's
 * OpenMP, have only the lines of their bodies. */
#pragma once

#include "model/profile.h"

void first_lines_correct(Profile *profile);
