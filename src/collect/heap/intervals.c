#include "collect/heap/intervals.h"

#include "collect/heap/accounts.h"

#include <stdatomic.h>
#include <string.h>

/* Intervals are powers of two, and are given here by their exponents. */
enum {
    SHORTEST = 14,
    LONGEST = 30,

    /* One sample must never look like a peak. So an interval passes this only while it is a small
     * part of the highest level so far, whatever that costs. */
    HARMLESS = 20,
    FEWEST_INTERVALS_IN_PEAK = 64,

    /* Blocks that stay get so many samples in the peak, whatever that costs. The cost has a bound
     * all the same: as many samples again whenever the bytes allocated in all have doubled. A
     * smaller peak is not worth it, and is sampled like one of this size. */
    FEWEST_LASTING_SAMPLES = 256,
    SMALLEST_PRECISE_PEAK = 8 * 1024 * 1024,

    /* More would add to the tables, and little to the precision. */
    MOST_INTERVALS_IN_HEAP = 8192,

    /* How far a stream may be from its class. */
    MOST_HALVINGS = 3,
    MOST_DOUBLINGS = 4,

    /* Each class may take this part of the threads' CPU time, and save a little of it up. */
    USED_PER_SPENT = 1000,
    MOST_SAVED_NS = 10000000,
    OVERSPENT_NS_PER_DOUBLING = 500000,
};

typedef struct {
    uint64_t allocated;
    int64_t live;
    int64_t highest;
} Usage;

static struct {
    int64_t overspent_ns[2]; /* By class. */
    uint64_t allocated;
    _Atomic uint8_t doublings[STREAM_COUNT]; /* Of the shortest interval. */
    Usage usages[STREAM_COUNT];
} state;

unsigned intervals_bits_of(size_t stream)
{
    return SHORTEST + atomic_load_explicit(&state.doublings[stream], memory_order_relaxed);
}

void intervals_note_allocated(size_t stream, uint64_t bytes)
{
    state.usages[stream].allocated += bytes;
    state.allocated += bytes;
}

void intervals_note_live(size_t stream, int64_t change)
{
    Usage *usage = &state.usages[stream];
    usage->live += change;
    if (usage->live > usage->highest)
        usage->highest = usage->live;
}

void intervals_earn(uint64_t used_ns)
{
    for (size_t class = 0; class < 2; class ++) {
        int64_t overspent = state.overspent_ns[class] - (int64_t)(used_ns / USED_PER_SPENT);
        state.overspent_ns[class] = overspent > -MOST_SAVED_NS ? overspent : -MOST_SAVED_NS;
    }
}

/* Rounded down. No floating point is used here, since a program may trap on inexact results. */
static int log2_of(uint64_t number)
{
    return 63 - __builtin_clzll(number | 1);
}

static int clamp(int value, int lowest, int highest)
{
    return value < lowest ? lowest : value > highest ? highest : value;
}

static int longest_for_peak(void)
{
    return clamp(log2_of(accounts_peak_bytes() / FEWEST_INTERVALS_IN_PEAK), HARMLESS, LONGEST);
}

static int shortest_for_heap(bool is_large)
{
    return clamp(log2_of(accounts_live_bytes() / MOST_INTERVALS_IN_HEAP) + 1, SHORTEST,
                 is_large ? HARMLESS : LONGEST);
}

/* How often the bytes that were held have been allocated anew, as a power of two. */
static int turnover_of(uint64_t allocated, uint64_t highest)
{
    enum {
        FRACTION_BITS = 4
    };
    return log2_of(allocated / ((highest >> FRACTION_BITS) + 1)) - FRACTION_BITS;
}

/* A stream none of whose samples has stayed may yet hold some bytes. */
static uint64_t likely_highest(const Usage *usage)
{
    return (uint64_t)usage->highest + accounts_peak_bytes() / STREAM_COUNT;
}

/* For a given number of samples, the live bytes have the least variance if each stream's interval
 * goes with the square root of its turnover. */
static int doublings_for_turnover(const Usage *usage)
{
    int own = turnover_of(usage->allocated, likely_highest(usage));
    int general = turnover_of(state.allocated, accounts_peak_bytes());
    return (clamp(own - general, -2 * MOST_HALVINGS, 2 * MOST_DOUBLINGS) + 2 * MOST_HALVINGS) / 2 -
           MOST_HALVINGS;
}

/* The interval for blocks that all stay, times the stream's turnover. */
static int longest_for_precision(const Usage *usage)
{
    uint64_t peak = accounts_peak_bytes();
    uint64_t for_lasting =
        (peak > SMALLEST_PRECISE_PEAK ? peak : SMALLEST_PRECISE_PEAK) / FEWEST_LASTING_SAMPLES;
    unsigned __int128 interval =
        (unsigned __int128)for_lasting * usage->allocated / (likely_highest(usage) + 1);
    return interval >> LONGEST != 0 ? LONGEST : log2_of((uint64_t)interval);
}

/* What even the longest interval cannot repay is written off. */
static int doublings_for_cost(int64_t *overspent_ns, int most)
{
    int64_t limit_ns = (int64_t)(most + 1) * OVERSPENT_NS_PER_DOUBLING;
    if (*overspent_ns > limit_ns)
        *overspent_ns = limit_ns;
    return clamp((int)(*overspent_ns / OVERSPENT_NS_PER_DOUBLING), 0, most);
}

void intervals_pay(size_t stream, uint64_t spent_ns)
{
    size_t class = stream / STREAMS_PER_CLASS;
    int longest = longest_for_peak();
    state.overspent_ns[class] += (int64_t)spent_ns;

    /* While sampling is cheap, even temporaries get the shortest interval. */
    int for_cost =
        doublings_for_cost(&state.overspent_ns[class], longest - SHORTEST + MOST_HALVINGS);
    int for_turnover = doublings_for_turnover(&state.usages[stream]);
    int bits = SHORTEST + for_cost + clamp(for_turnover, -MOST_HALVINGS, for_cost);

    bits = clamp(bits, 0, longest_for_precision(&state.usages[stream]));
    bits = clamp(bits, shortest_for_heap(class == 1), longest);
    atomic_store_explicit(&state.doublings[stream], bits - SHORTEST, memory_order_relaxed);
}

void intervals_forget(void)
{
    if (state.allocated > 0)
        memset((void *)&state, 0, sizeof state);
}
