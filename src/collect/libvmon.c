/* libvmon.so: which collectors it holds, and their start when it is preloaded. */

#include "collect/procmon/monitor.h"
#include "collect/runtime/runtime.h"
#include "collect/sample/sampler.h"

#include <stddef.h>

const Collector *const library_collectors[] = {&sampler_collector, &monitor_collector, NULL};

__attribute__((constructor)) static void start_when_loaded(void)
{
    runtime_start();
}
