/* Reads the records of metrics and of their samples. */
#pragma once

#include "import/vprof/capture_state.h"

gboolean capture_read_event(CaptureState *state, Fields *fields);
gboolean capture_read_samples(CaptureState *state, Fields *fields);
gboolean capture_read_metric(CaptureState *state, Fields *fields);
gboolean capture_read_values(CaptureState *state, Fields *fields);
gboolean capture_read_lost(CaptureState *state, Fields *fields);
