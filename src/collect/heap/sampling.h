/* Chooses the allocations that are followed.
 *
 * A thread's allocated bytes are cut into intervals, and one random byte of each is a sample, which
 * stands for the whole interval. A block that is as large as an interval is followed by itself,
 * exactly. Intervals grow while sampling costs too much time; those of small and of large blocks
 * each by themselves.
 *
 * Sizes are dealt out to several streams of bytes. Blocks of one size tend to live alike, and a
 * stream whose blocks all stay is known to within one interval, however much the others churn. */
#pragma once

#include "collect/runtime/collector.h"
#include "collect/runtime/system/hash.h"

enum {
    SAMPLING_LARGE_BLOCK = 4096,
    SAMPLING_STREAM_BITS = 4,
    SAMPLING_STREAM_COUNT = 1 << SAMPLING_STREAM_BITS,
};

/* Of one thread, for small or for large blocks. A stream that is all zeros has not begun. */
typedef struct {
    size_t interval;
    uint32_t bytes_to_sample[SAMPLING_STREAM_COUNT];
    uint32_t bytes_after_sample[SAMPLING_STREAM_COUNT];
    uint8_t interval_bits[SAMPLING_STREAM_COUNT]; /* Of the one in which the next sample lies. */
    uint64_t next_allowance_ns;
    uint64_t allowed_for_cpu_ns;
} SizeClass;

extern THREAD_LOCAL __attribute__((visibility("hidden"))) SizeClass sampling_classes[2];

static inline size_t sampling_stream_of(size_t size)
{
    return hash_to_bits(size, SAMPLING_STREAM_BITS);
}

/* All that most allocations cost. A thread's first call gives false. */
static inline bool sampling_skips(size_t size)
{
    bool is_large = size >= SAMPLING_LARGE_BLOCK;
    uint32_t *left = &sampling_classes[0].bytes_to_sample[sampling_stream_of(size)];
    if (__builtin_expect(is_large, 0)) {
        if (size >= sampling_classes[1].interval)
            return false;
        left = &sampling_classes[1].bytes_to_sample[sampling_stream_of(size)];
    }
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

/* Following it has taken from `start_ns` until now. */
void sampling_pay(size_t size, uint64_t start_ns, uint64_t live_bytes, uint64_t peak_bytes);

/* The calling thread skips everything from now on. */
void sampling_stop(void);

/* In the child of a fork, which would otherwise draw the same numbers as its siblings. */
void sampling_restart(void);

/* Whether a call of `allocate` comes through our wrappers. */
bool sampling_sees(void *(*allocate)(size_t size), void (*release)(void *block));
