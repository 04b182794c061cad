/* The collector that confines the measuring to a function, by the processor's breakpoints. */
#pragma once

#include "collect/runtime/collector.h"

/* It comes before the sampler, so that a sample at the function's very edge is on the right side.
 */
extern const Collector trigger_collector;
