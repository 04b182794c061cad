/* The collector of exact calls and their elapsed time, for code that was built with
 * -finstrument-functions. It writes flow.data, and costs other programs nothing. */
#pragma once

#include "collect/calls/tracer.h"

extern const Collector flow_collector;

/* Gives the calling thread its tracer. NULL if this process is not recorded. */
Tracer *flow_begin_tracing(void);

/* True once any thread has made a traced call. */
bool flow_is_tracing(void);
