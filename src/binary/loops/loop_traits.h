/* What a loop's instructions are, and what its data flow says about vectorising it. */
#pragma once

#include "binary/loops/routine_analysis.h"
#include "model/loops/loops.h"

/* Everything but its place in the source. The data flow is left out unless it `was_sampled`. */
MachineLoop loop_traits_find(RoutineAnalysis *routine, guint32 loop, gboolean was_sampled);
