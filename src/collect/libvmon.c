/* libvmon.so: the collectors that every run has. With WITH_FILE_IO it is libvmon-io.so, a library
 * of its own so that only those who ask pay for wrapping read and write. */

#include "collect/blocked/blocked.h"
#include "collect/blocks/blocks.h"
#include "collect/calls/flow.h"
#include "collect/cpu/sampler.h"
#include "collect/generated/generated.h"
#include "collect/heap/heap.h"
#include "collect/io/file_io.h"
#include "collect/monitor/monitor.h"
#include "collect/mpi/collector.h"
#include "collect/openmp/openmp.h"
#include "collect/python/python.h"
#include "collect/runtime/linked_copy.h"
#include "collect/runtime/next_functions.h"
#include "collect/runtime/runtime.h"
#include "collect/stack/recorder.h"
#include "collect/triggers/counts.h"
#include "collect/triggers/trigger.h"
#include "format/run_layout.h"

EXPORTED const char vmon_is_loaded = 1;

/* clang-format off */
static const Collector *const collectors[] = {
    &trigger_collector,
    &generated_collector,
    &recorder_collector,
    &python_collector,
    &sampler_collector,
    &blocked_collector,
    &flow_collector,
    &openmp_collector,
    &counts_collector,
    &blocks_collector,
    &heap_collector,
#ifdef WITH_FILE_IO
    &file_io_collector,
#endif
    &message_collector,
    &monitor_collector,
    NULL,
};
/* clang-format on */

const Library library = {
    .name = "vmon",
    .folder_variable = RUN_VARIABLE_FOLDER,
    .capture_stem = RUN_SAMPLES_FILE,
    .wants_memory_curve = true,
    .stands_by = linked_copy_is_present,
    .collectors = collectors,
};

__attribute__((constructor)) static void start_when_loaded(void)
{
    runtime_start();
}
