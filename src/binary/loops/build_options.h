/* Works out how a routine was compiled. */
#pragma once

#include "binary/loops/routine_analysis.h"

#include <elfutils/libdw.h>

/* What a compilation unit says of itself. */
Build build_of_unit(Dwarf_Die *unit);

/* Lets the code say whether it is optimised, where the unit has left that open or has denied it:
 * clang records no options, and an attribute overrides gcc's. */
void build_judge_by_code(RoutineAnalysis *routine);
