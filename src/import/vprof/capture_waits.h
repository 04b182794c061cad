/* Reads the records of threads' waits. They become series only at the end of the file. */
#pragma once

#include "import/vprof/capture_state.h"

gboolean capture_read_wait_cause(CaptureState *state, Fields *fields);
gboolean capture_read_wait(CaptureState *state, Fields *fields);
gboolean capture_read_thread_times(CaptureState *state, Fields *fields);
gboolean capture_read_lock_holder(CaptureState *state, Fields *fields);

/* After capture_drop_unwanted(). */
void capture_finish_waits(CaptureState *state);
