/* The kernel's accounts of the calling thread. Signal-safe. */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t monotonic_ns;
    uint64_t cpu_ns;

    /* These advance a tick at a time, by where the tick found the thread. */
    uint64_t ticked_ns;
    uint64_t ticked_user_ns;

    long faults;
    long sleeps;
    long switches; /* Sleeps too. */
} ThreadUsage;

ThreadUsage thread_usage_read(void);

/* Quicker, for a thread that has just begun, whose counts are next to nothing. */
ThreadUsage thread_usage_read_clocks(void);
