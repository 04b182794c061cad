/* For how long exactly so many lanes were in each state. */
#pragma once

#include "features/messages/analysis/tally.h"

/* An array of StateSeconds, for every number from none to all the lanes that are kept. */
GArray *concurrency_measure(const Tally *tally);

guint concurrency_at(const Tally *tally, State state, double time);
