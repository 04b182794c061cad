/* Writes what the MPI tracer records. It costs nothing unless that library is loaded too. */
#pragma once

#include "collect/runtime/collector.h"

extern const Collector message_collector;
