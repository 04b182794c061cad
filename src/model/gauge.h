/* What the process monitor measures. */
#pragma once

#include "model/units.h"

typedef enum {
    GAUGE_RESIDENT,
    GAUGE_ANONYMOUS,
    GAUGE_FILE_BACKED,
    GAUGE_SHARED,
    GAUGE_PEAK,
    GAUGE_SWAP,
    GAUGE_ALLOCATED,
    GAUGE_PROPORTIONAL,
    GAUGE_STACK,
    GAUGE_HUGE,
    GAUGE_VIRTUAL, /* The last of the sizes. */
    GAUGE_USER_TIME,
    GAUGE_SYSTEM_TIME,
    GAUGE_THREADS,
    GAUGE_MINOR_FAULTS,
    GAUGE_MAJOR_FAULTS,
    GAUGE_VOLUNTARY_SWITCHES,
    GAUGE_FORCED_SWITCHES,
    GAUGE_BYTES_READ,
    GAUGE_BYTES_WRITTEN,
    GAUGE_READ_CALLS,
    GAUGE_WRITE_CALLS,
    GAUGE_DISK_BYTES_READ,
    GAUGE_DISK_BYTES_WRITTEN,
    GAUGE_DISK_WAIT,
    GAUGE_CPU_WAIT,
    GAUGE_COUNT,
} Gauge;

/* One look at a process, in seconds and bytes. A gauge that was not recorded is NAN. */
typedef struct {
    double time; /* Since the process started. */
    double values[GAUGE_COUNT];
} Reading;

/* For the command line; not translated. */
const char *gauge_name(Gauge gauge);
const char *gauge_title(Gauge gauge);
Unit gauge_unit(Gauge gauge);

/* If so, its sum over processes is too high. After a fork, even the heap is shared. */
gboolean gauge_counts_shared_pages(Gauge gauge);
