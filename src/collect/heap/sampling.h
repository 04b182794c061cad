/* Chooses the allocations that are followed.
 *
 * A thread's allocated bytes are cut into intervals, and one random byte of each is a sample, which
 * stands for the whole interval. A block that is as large as an interval is followed by itself,
 * exactly. */
#pragma once

#include "collect/heap/streams.h"
#include "collect/runtime/collector.h"

/* Of one thread, by stream. A stream that is all zeros has not begun. */
typedef struct {
    uint32_t bytes_to_sample[STREAM_COUNT];
    uint8_t interval_bits[STREAM_COUNT]; /* Of the one in which the next sample lies. */
    uint32_t bytes_after_sample[STREAM_COUNT];
} Countdowns;

extern THREAD_LOCAL __attribute__((visibility("hidden"))) Countdowns sampling_countdowns;

/* All that most allocations cost. A thread's first call gives false. */
static inline bool sampling_skips(size_t size)
{
    size_t stream = stream_in_class(size);
    if (__builtin_expect(size >= STREAM_LARGE_BLOCK, 0)) {
        stream += STREAMS_PER_CLASS;
        if (size >> sampling_countdowns.interval_bits[stream] != 0)
            return false;
    }

    uint32_t *left = &sampling_countdowns.bytes_to_sample[stream];
    if (__builtin_expect(size >= *left, 0))
        return false;

    *left -= (uint32_t)size;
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

/* The calling thread skips everything from now on. */
void sampling_stop(void);

/* In the child of a fork, which would otherwise draw the same numbers as its siblings. */
void sampling_restart(void);

/* Whether a call of `allocate` comes through our wrappers. */
bool sampling_sees(void *(*allocate)(size_t size), void (*release)(void *block));
