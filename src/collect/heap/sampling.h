/* Chooses the allocations that are followed.
 *
 * A thread's allocated bytes are cut into intervals, and one random byte of each is a sample, which
 * stands for the whole interval. A block that is as large as an interval is followed by itself,
 * exactly. Intervals grow while sampling costs too much time. Small and large blocks have intervals
 * of their own, so that a flood of either leaves the other's precision alone. */
#pragma once

#include "collect/runtime/collector.h"

#include <stddef.h>

enum {
    SAMPLING_LARGE_BLOCK = 4096,
};

/* All zeros is a stream that has not begun. */
typedef struct {
    size_t bytes_to_sample;
    size_t interval;
    size_t sample_weight; /* The interval in which the next sample lies. */
    size_t bytes_after_sample;
    uint64_t overspent_ns;
    uint64_t last_paid_ns;
} ByteStream;

/* Of small blocks, and of large ones. */
extern THREAD_LOCAL __attribute__((visibility("hidden"))) ByteStream sampling_streams[2];

static inline ByteStream *sampling_stream_of(size_t size)
{
    return &sampling_streams[size >= SAMPLING_LARGE_BLOCK];
}

/* All that most allocations cost. A thread's first call gives false. */
static inline bool sampling_skips(size_t size)
{
    ByteStream *stream = sampling_stream_of(size);
    if (__builtin_expect(size >= stream->bytes_to_sample || size >= stream->interval, 0))
        return false;

    stream->bytes_to_sample -= size;
    return true;
}

/* What a followed block stands for. */
typedef struct {
    uint64_t bytes; /* 0 if it is not to be followed after all. */
    uint64_t blocks;
    unsigned interval_bits; /* 0 if it is exact. */
} SampleWeight;

/* For a block that sampling_skips() did not skip. */
SampleWeight sampling_weigh(size_t size);

/* Following it has taken from `start_ns` until now. */
void sampling_pay(size_t size, uint64_t start_ns, uint64_t live_bytes, uint64_t peak_bytes);

/* The calling thread skips everything from now on. */
void sampling_stop(void);

/* In the child of a fork, which would otherwise draw the same numbers as its siblings. */
void sampling_restart(void);

/* Whether a call of `allocate` comes through our wrappers. */
bool sampling_sees(void *(*allocate)(size_t size), void (*release)(void *block));
