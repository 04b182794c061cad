/* The collector of memory and CPU use over time. It writes procmon_<host>_<pid>.txt. */
#pragma once

#include "collect/runtime/collector.h"

extern const Collector monitor_collector;
