/* Reads the records of parallel regions and of triggers. */
#pragma once

#include "import/vprof/capture_state.h"

gboolean capture_read_region(CaptureState *state, Fields *fields);
gboolean capture_read_region_thread(CaptureState *state, Fields *fields);
gboolean capture_read_span(CaptureState *state, Fields *fields);
gboolean capture_read_span_count(CaptureState *state, Fields *fields);
