/* Reads the records of modules and of frames. */
#pragma once

#include "import/vprof/capture_state.h"

gboolean capture_read_module(CaptureState *state, Fields *fields);
gboolean capture_read_frames(CaptureState *state, Fields *fields);
gboolean capture_read_late_name(CaptureState *state, Fields *fields);

/* Our wrappers are not among the program's callers. A sample may still end in one. */
StackId capture_without_wrapper(const Code *code, StackId stack);
