/* Adds CPython's functions and lines to the stacks that the other collectors record. */
#pragma once

#include "collect/runtime/collector.h"

extern const Collector python_collector;
