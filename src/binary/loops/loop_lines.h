/* Where in the source the loops of a routine are. */
#pragma once

#include "binary/loops/flow_graph.h"
#include "binary/loops/variables.h"
#include "model/loops/loops.h"

/* Adds to `code` the frames that must be named before the next function is called. */
void loop_lines_add_frames(const FlowGraph *graph, Code *code, ModuleId module);

/* Sets the scope and the last line of each loop. */
void loop_lines_find(const FlowGraph *graph, const Variables *variables, Code *code,
                     RoutineLoops *routine);
