/* Decides where a wrapper passes its call on to, given the region that the thread is in. */
#pragma once

#include "collect/openmp/gomp_library.h"
#include "collect/openmp/participant.h"

/* `caller` is an address in the calling code. `participant` is the thread's own, or NULL. */
GompTarget target_of_call(GompFunction number, const void *caller, const Participant *participant);
