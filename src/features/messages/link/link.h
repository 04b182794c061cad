/* Turns the lanes that the readers filled into one trace: on one clock, with every receive matched
 * to its send, and every wait put down to whoever ended it. */
#pragma once

#include "model/profile.h"

/* Once, after naming. May move processes on the run's time axis. */
void trace_link(Profile *profile);
