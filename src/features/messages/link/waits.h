/* Splits each call into idle time and overhead. A call is idle until the last of the partners that
 * it needs has begun its own part; the rest is the library's work, and the transfer itself. */
#pragma once

#include "model/trace/trace.h"

void waits_attribute(Trace *trace);
