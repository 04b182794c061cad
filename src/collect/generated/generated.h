/* Learns the names of generated code from what its compiler offers: a perf map, a jitdump file, or
 * the list for debuggers. It does nothing until a stack has passed through such code. */
#pragma once

#include "collect/runtime/collector.h"

/* It comes before the recorder, so that the names are known when the stacks are written. */
extern const Collector generated_collector;
