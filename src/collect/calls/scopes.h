/* Lets another collector open contexts for what is no call: a worker's share of a parallel region,
 * or a wait. All of it does nothing in a program without traced calls. */
#pragma once

#include "collect/calls/context.h"

/* The calling thread's innermost context, or NULL. */
const Context *flow_scope_here(void);

/* These return what flow_scope_close() takes, which may be NULL. */
Context *flow_scope_open_guest(const Context *host);
Context *flow_scope_open_marker(CaptureMarker marker);

void flow_scope_close(Context *scope);
