/* The collector of bytes, calls and time per file. */
#pragma once

#include "collect/runtime/collector.h"

extern const Collector file_io_collector;
