#include "collect/heap/sampling.h"

#include "collect/runtime/system/hash.h"
#include "collect/runtime/system/kernel.h"

enum {
    SHORTEST_INTERVAL = 16 * 1024,

    /* One sample must never look like a peak. So an interval passes this only while it is a small
     * part of the highest level so far, whatever that costs. */
    HARMLESS_INTERVAL = 1024 * 1024,
    FEWEST_INTERVALS_IN_PEAK = 64,

    /* More would add to the tables, and little to the precision. */
    MOST_INTERVALS_IN_HEAP = 8192,

    /* Each stream may take this part of its thread's time. */
    ELAPSED_PER_SPENT = 600,
    OVERSPENT_NS_PER_DOUBLING = 600000,

    /* Beyond this, the thread has lost its CPU meanwhile. */
    LONGEST_SAMPLE_NS = 100000,

    /* The block's release, and the system calls around the part that is timed. */
    UNTIMED_NS = 800,
};

THREAD_LOCAL ByteStream sampling_streams[2];
static THREAD_LOCAL uint64_t random_state;

/* A new thread goes on from here, or each of many short ones would sample at the highest rate. */
static struct {
    atomic_size_t interval;
    _Atomic uint64_t overspent_ns;
} latest[2];

static uint64_t draw_below(uint64_t limit)
{
    if (random_state == 0)
        random_state = hash_mix(kernel_clock_ns(CLOCK_BOOTTIME), (uint64_t)kernel_tid());

    random_state += HASH_MULTIPLIER;
    return hash_mix(hash_mix(0, random_state), random_state >> 32) % limit;
}

static void place_next_sample(ByteStream *stream)
{
    size_t place = 1 + draw_below(stream->interval);
    stream->bytes_to_sample = stream->bytes_after_sample + place;
    stream->bytes_after_sample = stream->interval - place;
    stream->sample_weight = stream->interval;
}

static void begin_stream(ByteStream *stream)
{
    size_t interval = latest[stream - sampling_streams].interval;
    *stream = (ByteStream){.interval = interval > 0 ? interval : SHORTEST_INTERVAL,
                           .overspent_ns = latest[stream - sampling_streams].overspent_ns};
    place_next_sample(stream);
}

SampleWeight sampling_weigh(size_t size)
{
    ByteStream *stream = sampling_stream_of(size);
    if (stream->sample_weight == 0)
        begin_stream(stream);
    if (size >= stream->interval)
        return (SampleWeight){size, 1};

    SampleWeight weight = {0};
    size_t left = size;
    while (left >= stream->bytes_to_sample) {
        left -= stream->bytes_to_sample;
        weight.bytes += stream->sample_weight;
        weight.interval_bits = (unsigned)__builtin_ctzl(stream->sample_weight);
        place_next_sample(stream);
    }
    stream->bytes_to_sample -= left;

    /* Rounded at random, so that the sum is right. */
    if (weight.bytes > 0)
        weight.blocks = (weight.bytes + draw_below(size)) / size;
    return weight;
}

static bool may_double(size_t interval, uint64_t peak_bytes)
{
    return interval < HARMLESS_INTERVAL || 2 * interval <= peak_bytes / FEWEST_INTERVALS_IN_PEAK;
}

static void choose_interval(ByteStream *stream, uint64_t live_bytes, uint64_t peak_bytes)
{
    size_t interval = SHORTEST_INTERVAL;
    uint64_t repaid_ns = OVERSPENT_NS_PER_DOUBLING;
    while (repaid_ns <= stream->overspent_ns && may_double(interval, peak_bytes)) {
        interval *= 2;
        repaid_ns += OVERSPENT_NS_PER_DOUBLING;
    }

    /* What the longest interval cannot repay is written off. */
    if (stream->overspent_ns > repaid_ns + OVERSPENT_NS_PER_DOUBLING)
        stream->overspent_ns = repaid_ns + OVERSPENT_NS_PER_DOUBLING;

    bool is_large = stream != &sampling_streams[0];
    while (interval < live_bytes / MOST_INTERVALS_IN_HEAP &&
           !(is_large && interval >= HARMLESS_INTERVAL))
        interval *= 2;
    stream->interval = interval;
}

void sampling_pay(size_t size, uint64_t start_ns, uint64_t live_bytes, uint64_t peak_bytes)
{
    ByteStream *stream = sampling_stream_of(size);
    uint64_t now = kernel_clock_ns(CLOCK_BOOTTIME);
    uint64_t spent = now - start_ns < LONGEST_SAMPLE_NS ? now - start_ns : LONGEST_SAMPLE_NS;
    uint64_t allowed =
        stream->last_paid_ns > 0 ? (now - stream->last_paid_ns) / ELAPSED_PER_SPENT : 0;
    uint64_t owed = stream->overspent_ns + spent + UNTIMED_NS;

    stream->overspent_ns = owed > allowed ? owed - allowed : 0;
    stream->last_paid_ns = now;
    choose_interval(stream, live_bytes, peak_bytes);

    size_t index = stream - sampling_streams;
    atomic_store_explicit(&latest[index].interval, stream->interval, memory_order_relaxed);
    atomic_store_explicit(&latest[index].overspent_ns, stream->overspent_ns, memory_order_relaxed);
}

void sampling_stop(void)
{
    sampling_streams[0] = sampling_streams[1] = (ByteStream){SIZE_MAX, SIZE_MAX};
}

void sampling_restart(void)
{
    random_state = 0;
    for (size_t index = 0; index < 2; index++) {
        sampling_streams[index] = (ByteStream){0};
        latest[index].interval = 0;
        latest[index].overspent_ns = 0;
    }
}

bool sampling_sees(void *(*allocate)(size_t size), void (*release)(void *block))
{
    volatile ByteStream *stream = sampling_stream_of(1);
    ByteStream before = *stream;

    *stream = (ByteStream){SIZE_MAX, SIZE_MAX};
    release(allocate(1));
    bool is_seen = stream->bytes_to_sample != SIZE_MAX;
    *stream = before;
    return is_seen;
}
