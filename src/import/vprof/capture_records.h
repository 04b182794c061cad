/* Puts each kind of capture record into the model. */
#pragma once

#include "import/vprof/capture_state.h"

/* FALSE if the record makes no sense. One of an unknown type is skipped. */
gboolean capture_state_apply(CaptureState *state, guint64 type, Fields *fields);
