#include "collect/stack/metrics.h"

#include <stdatomic.h>

typedef struct {
    CaptureMetric metric;
    bool always_listed;
    bool is_written;
    _Atomic uint64_t lost;
} Definition;

static Definition definitions[METRICS_CAPACITY];
static uint32_t definition_count;

void metrics_forget(void)
{
    definition_count = 0;
}

uint32_t metrics_define(CaptureMetric metric, bool always_listed)
{
    metric.id = definition_count++;
    definitions[metric.id] = (Definition){metric, always_listed};
    return metric.id;
}

bool metrics_has_period(uint32_t metric)
{
    return definitions[metric].metric.period != 0;
}

void metrics_note_loss(const Measurement *measurement)
{
    uint64_t lost = metrics_has_period(measurement->metric) ? (uint64_t)measurement->count : 1;
    atomic_fetch_add(&definitions[measurement->metric].lost, lost);
}

static void write_once(CaptureFile *file, Definition *definition)
{
    if (!definition->is_written)
        capture_write_metric(&file->writer, &definition->metric);
    definition->is_written = true;
}

void metrics_write(CaptureFile *file, uint32_t tid, uint64_t time, const Measurement *measurement,
                   CallStack stack)
{
    uint32_t id = measurement->metric;
    write_once(file, &definitions[id]);
    uint32_t frame = capture_file_add_stack(file, stack.frames, stack.depth);

    if (metrics_has_period(id)) {
        CaptureSample sample = {id, tid, time, frame, measurement->count, measurement->label};
        capture_write_sample(&file->writer, &sample);
    } else {
        CaptureValue value = {
            id, tid, time, frame, measurement->count, measurement->value, measurement->label};
        capture_write_value(&file->writer, &value);
    }
}

void metrics_write_list_and_losses(CaptureFile *file)
{
    for (uint32_t id = 0; id < definition_count; id++) {
        uint64_t lost = atomic_exchange(&definitions[id].lost, 0);
        if (definitions[id].always_listed || lost > 0)
            write_once(file, &definitions[id]);
        if (lost > 0)
            capture_write_lost(&file->writer, id, lost);
    }
}
