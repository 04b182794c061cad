/* What the process monitor measures. */
#pragma once

#include "model/units.h"

typedef enum {
    METRIC_RESIDENT,
    METRIC_ANONYMOUS,
    METRIC_FILE_BACKED,
    METRIC_SHARED,
    METRIC_PEAK,
    METRIC_SWAP,
    METRIC_ALLOCATED,
    METRIC_VIRTUAL, /* The last of the sizes. */
    METRIC_USER_TIME,
    METRIC_SYSTEM_TIME,
    METRIC_THREADS,
    METRIC_MINOR_FAULTS,
    METRIC_MAJOR_FAULTS,
    METRIC_VOLUNTARY_SWITCHES,
    METRIC_FORCED_SWITCHES,
    METRIC_BYTES_READ,
    METRIC_BYTES_WRITTEN,
    METRIC_READ_CALLS,
    METRIC_WRITE_CALLS,
    METRIC_DISK_BYTES_READ,
    METRIC_DISK_BYTES_WRITTEN,
    METRIC_DISK_WAIT,
    METRIC_CPU_WAIT,
    METRIC_COUNT,
} Metric;

/* One look at a process, in seconds and bytes. A metric that was not recorded is NAN. */
typedef struct {
    double time; /* Since the process started. */
    double values[METRIC_COUNT];
} Reading;

/* For the command line; not translated. */
const char *metric_name(Metric metric);
const char *metric_title(Metric metric);
Unit metric_unit(Metric metric);

/* If so, its sum over processes is too high. After a fork, even the heap is shared. */
gboolean metric_counts_shared_pages(Metric metric);
