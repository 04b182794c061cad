#include "collect/heap/sampling.h"

#include "collect/runtime/system/kernel.h"

enum {
    SHORTEST_INTERVAL = 16 * 1024,
    LONGEST_INTERVAL = 1024 * 1024 * 1024,

    /* One sample must never look like a peak. So an interval passes this only while it is a small
     * part of the highest level so far, whatever that costs. */
    HARMLESS_INTERVAL = 1024 * 1024,
    FEWEST_INTERVALS_IN_PEAK = 64,

    /* More would add to the tables, and little to the precision. */
    MOST_INTERVALS_IN_HEAP = 8192,

    /* Each class may take this part of the threads' CPU time. That clock is read only now and
     * then, since a reading can cost the thread its turn. */
    USED_PER_SPENT = 600,
    NS_BETWEEN_ALLOWANCES = 20000000,
    OVERSPENT_NS_PER_DOUBLING = 600000,

    /* Beyond this, the thread has lost its CPU meanwhile. */
    LONGEST_SAMPLE_NS = 100000,

    /* The block's release, and the system calls around the part that is timed. */
    UNTIMED_NS = 800,
};

THREAD_LOCAL SizeClass sampling_classes[2];
static THREAD_LOCAL uint64_t random_state;

/* By class, for all threads together, or each of many would begin at the highest rate. Now and
 * then an update is lost, which does no harm. */
static struct {
    atomic_size_t interval;
    _Atomic uint64_t overspent_ns;
} shared[2];

static uint64_t draw_below(uint64_t limit)
{
    if (random_state == 0)
        random_state = hash_mix(kernel_clock_ns(CLOCK_BOOTTIME), (uint64_t)kernel_tid());

    random_state += HASH_MULTIPLIER;
    return hash_mix(hash_mix(0, random_state), random_state >> 32) % limit;
}

static void place_next_sample(SizeClass *class, size_t stream)
{
    uint32_t place = 1 + (uint32_t)draw_below(class->interval);
    class->bytes_to_sample[stream] = class->bytes_after_sample[stream] + place;
    class->bytes_after_sample[stream] = (uint32_t) class->interval - place;
    class->interval_bits[stream] = (uint8_t)__builtin_ctzl(class->interval);
}

SampleWeight sampling_weigh(size_t size)
{
    bool is_large = size >= SAMPLING_LARGE_BLOCK;
    SizeClass *class = &sampling_classes[is_large];
    if (class->interval == 0) {
        size_t interval = shared[is_large].interval;
        class->interval = interval > 0 ? interval : SHORTEST_INTERVAL;
    }
    if (size >= class->interval)
        return (SampleWeight){size, 1};

    size_t stream = sampling_stream_of(size);
    if (class->interval_bits[stream] == 0)
        place_next_sample(class, stream);

    SampleWeight weight = {0};
    uint32_t left = (uint32_t)size;
    while (left >= class->bytes_to_sample[stream]) {
        left -= class->bytes_to_sample[stream];
        weight.interval_bits = class->interval_bits[stream];
        weight.bytes += UINT64_C(1) << weight.interval_bits;
        place_next_sample(class, stream);
    }
    class->bytes_to_sample[stream] -= left;

    /* Rounded at random, so that the sum is right. */
    if (weight.bytes > 0)
        weight.blocks = (weight.bytes + draw_below(size)) / size;
    return weight;
}

static bool may_double(size_t interval, uint64_t peak_bytes)
{
    return interval < HARMLESS_INTERVAL ||
           (interval < LONGEST_INTERVAL && 2 * interval <= peak_bytes / FEWEST_INTERVALS_IN_PEAK);
}

/* What even the longest interval cannot repay is written off. */
static size_t choose_interval(uint64_t *overspent_ns, uint64_t peak_bytes)
{
    size_t interval = SHORTEST_INTERVAL;
    uint64_t next_doubling_ns = OVERSPENT_NS_PER_DOUBLING;
    while (next_doubling_ns <= *overspent_ns && may_double(interval, peak_bytes)) {
        interval *= 2;
        next_doubling_ns += OVERSPENT_NS_PER_DOUBLING;
    }

    if (*overspent_ns > next_doubling_ns)
        *overspent_ns = next_doubling_ns;
    return interval;
}

static size_t fit_to_heap(size_t interval, bool is_large, uint64_t live_bytes)
{
    while (interval < live_bytes / MOST_INTERVALS_IN_HEAP &&
           interval < (is_large ? HARMLESS_INTERVAL : LONGEST_INTERVAL))
        interval *= 2;
    return interval;
}

static uint64_t take_allowance(SizeClass *class, uint64_t now_ns)
{
    if (now_ns < class->next_allowance_ns)
        return 0;

    uint64_t cpu_ns = kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    uint64_t used_ns = cpu_ns > class->allowed_for_cpu_ns ? cpu_ns - class->allowed_for_cpu_ns : 0;
    class->allowed_for_cpu_ns = cpu_ns;
    class->next_allowance_ns = now_ns + NS_BETWEEN_ALLOWANCES;
    return used_ns / USED_PER_SPENT;
}

void sampling_pay(size_t size, uint64_t start_ns, uint64_t live_bytes, uint64_t peak_bytes)
{
    bool is_large = size >= SAMPLING_LARGE_BLOCK;
    SizeClass *class = &sampling_classes[is_large];
    uint64_t now = kernel_clock_ns(CLOCK_BOOTTIME);
    uint64_t spent = now - start_ns < LONGEST_SAMPLE_NS ? now - start_ns : LONGEST_SAMPLE_NS;
    uint64_t allowed = take_allowance(class, now);

    uint64_t owed = shared[is_large].overspent_ns + spent + UNTIMED_NS;
    uint64_t overspent = owed > allowed ? owed - allowed : 0;
    class->interval = fit_to_heap(choose_interval(&overspent, peak_bytes), is_large, live_bytes);

    atomic_store_explicit(&shared[is_large].interval, class->interval, memory_order_relaxed);
    atomic_store_explicit(&shared[is_large].overspent_ns, overspent, memory_order_relaxed);
}

void sampling_stop(void)
{
    for (size_t index = 0; index < 2; index++) {
        sampling_classes[index].interval = SIZE_MAX;
        for (size_t stream = 0; stream < SAMPLING_STREAM_COUNT; stream++)
            sampling_classes[index].bytes_to_sample[stream] = UINT32_MAX;
    }
}

void sampling_restart(void)
{
    random_state = 0;
    for (size_t index = 0; index < 2; index++) {
        sampling_classes[index] = (SizeClass){0};
        shared[index].interval = 0;
        shared[index].overspent_ns = 0;
    }
}

bool sampling_sees(void *(*allocate)(size_t size), void (*release)(void *block))
{
    volatile uint32_t *left = &sampling_classes[0].bytes_to_sample[sampling_stream_of(1)];
    uint32_t before = *left;

    *left = UINT32_MAX;
    release(allocate(1));
    bool is_seen = *left != UINT32_MAX;
    *left = before;
    return is_seen;
}
