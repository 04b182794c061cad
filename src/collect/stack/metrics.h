/* The metrics that this process records over stacks. */
#pragma once

#include "collect/runtime/output/capture_file.h"

enum {
    METRICS_CAPACITY = 16,
};

/* What one stack is charged with. */
typedef struct {
    uint32_t metric; /* From metrics_define(). */
    uint32_t label;  /* For a metric with a period, a CaptureMode. */
    int64_t count;   /* Of periods, or of what the value stands for. */
    int64_t value;   /* A metric with a period has none. */
} Measurement;

/* Innermost frame first. */
typedef struct {
    const CodeAddress *frames;
    size_t depth;
} CallStack;

/* At the start of a process, before any is defined. */
void metrics_forget(void);

/* In a collector's begin_process(). Returns its id. Readers show the first by default. One that is
 * not `always_listed` is in the file only if it has been measured. */
uint32_t metrics_define(CaptureMetric metric, bool always_listed);

/* These two are signal-safe. */
bool metrics_has_period(uint32_t metric);
void metrics_note_loss(const Measurement *measurement);

/* For the writer thread, which can also measure by itself. `time` is as in a WriterPass. */
void metrics_write(CaptureFile *file, uint32_t tid, uint64_t time, const Measurement *measurement,
                   CallStack stack);
void metrics_write_list_and_losses(CaptureFile *file);
