/* Reads the records of a heap profile. */
#pragma once

#include "import/vprof/capture_state.h"

gboolean capture_read_heap_moment(CaptureState *state, Fields *fields);
gboolean capture_read_heap_change(CaptureState *state, Fields *fields);

/* An exec frees all that the program before it held. */
void capture_heap_end_program(CaptureState *state, double time);
