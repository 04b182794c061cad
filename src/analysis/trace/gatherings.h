/* Finds the calls that were one collective operation: all members of a communicator make theirs in
 * the same order. */
#pragma once

#include "model/trace/trace.h"

void gatherings_find(Trace *trace);

/* Whether no member can have left it before all had entered. */
gboolean gathering_is_barrier(const Trace *trace, const Gathering *gathering);

/* The call that a member entered it by, and the one that it left by, which may be NULL. */
const Call *gathering_entry(const Trace *trace, LaneEntry member);
Call *gathering_exit(const Trace *trace, LaneEntry member);
