/* Finds the calls that were one collective operation: all members of a communicator make theirs in
 * the same order. */
#pragma once

#include "model/trace/trace.h"

void collectives_find(Trace *trace);

/* Whether no member can have left it before all had entered. */
gboolean collective_is_barrier(const Trace *trace, const Collective *collective);

/* The call that a member entered it by, and the one that it left by, which may be NULL. */
const Call *collective_entry(const Trace *trace, LaneEntry member);
Call *collective_exit(const Trace *trace, LaneEntry member);
