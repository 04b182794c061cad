/* The heap profile: who holds how many bytes, over time and at the peak. */
#pragma once

#include "collect/runtime/collector.h"

extern const Collector heap_collector;
