/* Sizes are dealt out to streams, each of which is sampled by itself. Blocks of one size tend to
 * live alike, and a stream whose blocks all stay is known to within one interval, however much the
 * others churn. */
#pragma once

#include "collect/runtime/system/hash.h"

enum {
    /* Small and large blocks never share a stream. */
    STREAM_LARGE_BLOCK = 4096,
    STREAM_HASH_BITS = 5,
    STREAMS_PER_CLASS = 1 << STREAM_HASH_BITS,
    STREAM_COUNT = 2 * STREAMS_PER_CLASS,
};

static inline size_t stream_in_class(size_t size)
{
    return hash_to_bits(size, STREAM_HASH_BITS);
}

static inline size_t stream_of(size_t size)
{
    return (size >= STREAM_LARGE_BLOCK ? STREAMS_PER_CLASS : 0) + stream_in_class(size);
}
