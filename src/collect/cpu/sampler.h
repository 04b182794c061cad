/* The collector of CPU samples with call stacks. It writes vmon.out. */
#pragma once

#include "collect/runtime/collector.h"

extern const Collector sampler_collector;
