/* Turns the events of one OTF2 location into events. */
#pragma once

#include "import/otf2/otf2_definitions.h"

/* Returns FALSE in `has_calls` for a thread that never called MPI. */
OTF2_ErrorCode otf2_events_read(const Otf2Definitions *definitions, OTF2_Reader *reader,
                                const Otf2Location *location, Task *task, gboolean *has_calls);
