/* Records where and why threads are blocked, and what the kernel has counted of their time.
 * The writer thread looks at them from outside. No signal is sent, so no wait ends early. */
#pragma once

#include "collect/runtime/collector.h"

extern const Collector blocked_collector;
