/* Reads the capture records that only files in a bundle have, which refer to its shared stacks. */
#pragma once

#include "import/vprof/capture_state.h"

/* From module and frames records, the StackId of each shared frame. Sets `records->failed` if
 * they make no sense. */
GArray *capture_read_shared_stacks(Profile *profile, Fields *records);

gboolean capture_read_shared_frames(CaptureState *state, Fields *fields);
gboolean capture_read_sums(CaptureState *state, Fields *fields);
