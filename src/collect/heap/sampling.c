#include "collect/heap/sampling.h"

#include "collect/heap/intervals.h"
#include "collect/runtime/system/kernel.h"

enum {
    BITS_OF_NO_INTERVAL = 63,
};

THREAD_LOCAL Countdowns sampling_countdowns;
static THREAD_LOCAL uint64_t random_state;

static uint64_t draw(void)
{
    if (random_state == 0)
        random_state = hash_mix(kernel_clock_ns(CLOCK_BOOTTIME), (uintptr_t)&random_state);

    random_state += HASH_MULTIPLIER;
    return hash_mix(hash_mix(0, random_state), random_state >> 32);
}

static void place_next_sample(size_t stream)
{
    Countdowns *own = &sampling_countdowns;
    unsigned bits = intervals_bits_of(stream);
    uint32_t interval = UINT32_C(1) << bits;
    uint32_t place = 1 + (uint32_t)(draw() % interval);

    own->bytes_to_sample[stream] = own->bytes_after_sample[stream] + place;
    own->bytes_after_sample[stream] = interval - place;
    own->interval_bits[stream] = (uint8_t)bits;
}

SampleWeight sampling_weigh(size_t size)
{
    Countdowns *own = &sampling_countdowns;
    size_t stream = stream_of(size);
    if (size >> intervals_bits_of(stream) != 0)
        return (SampleWeight){size, 1};
    if (own->interval_bits[stream] == 0)
        place_next_sample(stream);

    SampleWeight weight = {0};
    uint32_t left = (uint32_t)size;
    while (left >= own->bytes_to_sample[stream]) {
        left -= own->bytes_to_sample[stream];
        weight.interval_bits = own->interval_bits[stream];
        weight.bytes += UINT64_C(1) << weight.interval_bits;
        place_next_sample(stream);
    }
    own->bytes_to_sample[stream] -= left;

    /* Rounded at random, so that the sum is right. */
    if (weight.bytes > 0)
        weight.blocks = (weight.bytes + draw() % size) / size;
    return weight;
}

void sampling_stop(void)
{
    for (size_t stream = 0; stream < STREAM_COUNT; stream++) {
        sampling_countdowns.bytes_to_sample[stream] = UINT32_MAX;
        sampling_countdowns.interval_bits[stream] = BITS_OF_NO_INTERVAL;
    }
}

void sampling_restart(void)
{
    random_state = 0;
    sampling_countdowns = (Countdowns){0};
}

bool sampling_sees(void *(*allocate)(size_t size), void (*release)(void *block))
{
    volatile uint32_t *left = &sampling_countdowns.bytes_to_sample[stream_of(1)];
    uint32_t before = *left;

    *left = UINT32_MAX;
    release(allocate(1));
    bool is_seen = *left != UINT32_MAX;
    *left = before;
    return is_seen;
}
