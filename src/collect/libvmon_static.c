/* libvmon.a: the collector for statically linked programs. A static link cannot stand in front of
 * OpenMP or MPI, so it has none of those collectors. */

#include "collect/blocked/blocked.h"
#include "collect/blocks/blocks.h"
#include "collect/calls/flow.h"
#include "collect/cpu/sampler.h"
#include "collect/monitor/monitor.h"
#include "collect/runtime/linked_copy.h"
#include "collect/runtime/runtime.h"
#include "collect/stack/recorder.h"
#include "collect/stack/unwind/static_index.h"
#include "collect/triggers/counts.h"
#include "collect/triggers/trigger.h"
#include "format/run_layout.h"

#include <stddef.h>

__attribute__((used, aligned(4), section(RUN_COLLECTOR_SECTION))) static const LinkedCopyNote note =
    LINKED_COPY_NOTE;

static const Collector *const collectors[] = {
    &trigger_collector, &recorder_collector, &sampler_collector,
    &blocked_collector, &flow_collector,     &counts_collector,
    &blocks_collector,  &monitor_collector,  NULL,
};

const Library library = {
    .name = "vmon",
    .folder_variable = RUN_VARIABLE_FOLDER,
    .capture_stem = RUN_SAMPLES_FILE,
    .wants_memory_curve = true,
    .collectors = collectors,
};

/* The lowest priority that is not reserved, so that the program's constructors are measured. */
__attribute__((constructor(101))) static void start_when_loaded(void)
{
    static_index_build();
    runtime_start();
}
