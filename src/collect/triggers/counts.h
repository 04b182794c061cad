/* The collector of exact counts for each thread, while the program is measured. */
#pragma once

#include "collect/runtime/collector.h"

extern const Collector counts_collector;
