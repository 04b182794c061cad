/* Reads the records that say what was not measured. */
#pragma once

#include "import/vprof/capture_state.h"

gboolean capture_read_notice(CaptureState *state, Fields *fields);
gboolean capture_read_measuring(CaptureState *state, Fields *fields);

/* After the last record: drops what the file holds from before vmon_begin(). */
void capture_drop_unwanted(const CaptureState *state, gboolean is_flow);
