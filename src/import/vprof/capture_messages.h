/* Puts the records of our own MPI tracer into the model. */
#pragma once

#include "import/vprof/capture_state.h"

/* Each is FALSE if the record makes no sense. */
gboolean capture_calls_read_rank(CaptureState *state, Fields *fields);
gboolean capture_calls_read_site(CaptureState *state, Fields *fields);
gboolean capture_calls_read_notes(CaptureState *state, Fields *fields);
