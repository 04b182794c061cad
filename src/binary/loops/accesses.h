/* How an innermost loop goes through memory. */
#pragma once

#include "binary/loops/routine_analysis.h"
#include "model/loops/loops.h"

/* Adds to the traits of `result`, and sets its stride. The loop must have an induction. */
void accesses_analyse(RoutineAnalysis *routine, guint32 loop, MachineLoop *result);
