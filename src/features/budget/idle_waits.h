/* Finds the waits that hold nothing up: those of parked threads, of progress threads, and of a
 * parent for its children. The budget leaves them out. */
#pragma once

#include "model/profile.h"

/* Sets LABEL_IS_IDLE, and each thread's `is_idle`. */
void idle_waits_mark(Profile *profile);
