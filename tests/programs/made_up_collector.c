/* A libvmon with one more collector, which stands for any that is yet to be written. It records
 * what the program tells it: bytes that are borrowed and given back. */

#include "collect/cpu/sampler.h"
#include "collect/runtime/next_functions.h"
#include "collect/runtime/runtime.h"
#include "collect/stack/recorder.h"
#include "format/run_layout.h"

static uint32_t metric;
static THREAD_LOCAL bool is_attached;

static void begin_process(void)
{
    CaptureMetric borrowed = {.name = "borrowed",
                              .unit = CAPTURE_UNIT_BYTES,
                              .meaning = CAPTURE_MEANING_LIVE,
                              .aggregate = CAPTURE_AGGREGATE_FINAL_LEVEL,
                              .origin = CAPTURE_ORIGIN_EXACT};
    metric = metrics_define(borrowed, true);
}

static void begin_thread(void)
{
    is_attached = recorder_attach();
}

static void end_thread(void)
{
    if (is_attached)
        recorder_detach();
    is_attached = false;
}

EXPORTED void borrow(int64_t bytes, uint32_t label);

void borrow(int64_t bytes, uint32_t label)
{
    recorder_record_here(&(Measurement){metric, label, bytes < 0 ? -1 : 1, bytes});
}

static const Collector borrowing = {begin_process, begin_thread, end_thread};

const Library library = {
    .name = "vmon",
    .folder_variable = RUN_VARIABLE_FOLDER,
    .capture_stem = RUN_SAMPLES_FILE,
    .collectors =
        (const Collector *const[]){&recorder_collector, &sampler_collector, &borrowing, NULL},
};

__attribute__((constructor)) static void start_when_loaded(void)
{
    runtime_start();
}
