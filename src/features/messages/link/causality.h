/* No fixed shift can mend clocks that run at different rates. What remains is mended as Lamport's
 * logical clocks would: a call that ends too early is lengthened, and all that follows it in its
 * lane moves with it. */
#pragma once

#include "model/trace/trace.h"

/* Leaves alone a trace that needs nothing. */
void causality_enforce(Trace *trace);
