/* Reads the records of flow tracing and of named blocks. */
#pragma once

#include "import/vprof/capture_state.h"

gboolean capture_read_flow_patterns(CaptureState *state, Fields *fields);
gboolean capture_read_flow_thread(CaptureState *state, Fields *fields);
gboolean capture_read_flow_calls(CaptureState *state, Fields *fields);
gboolean capture_read_flow_overhead(CaptureState *state, Fields *fields);
gboolean capture_read_block(CaptureState *state, Fields *fields);
