#include "collect/heap/sample_cost.h"

#include "collect/runtime/collector.h"
#include "collect/runtime/system/kernel.h"

enum {
    /* Odd, so that it does not keep step with a loop over a few arrays. */
    SAMPLES_PER_TIMING = 7,
    TIMINGS_IN_MEAN = 4,

    /* Beyond this, the thread has lost its CPU meanwhile. */
    LONGEST_SAMPLE_NS = 50000,

    /* What comes around the walk: system calls, the tables, the block's release, and writing. */
    UNTIMED_NS = 1800,

    /* A reading of the CPU clock can cost the thread its turn. */
    NS_BETWEEN_CPU_READINGS = 20000000,
};

static THREAD_LOCAL struct {
    uint32_t count;
    uint32_t mean_ns;
    uint64_t next_cpu_reading_ns;
    uint64_t told_cpu_ns;
} own;

uint64_t sample_cost_begin(void)
{
    /* The first is not timed, since it has the costs of a start. */
    return ++own.count % SAMPLES_PER_TIMING == 2 ? kernel_clock_ns(CLOCK_BOOTTIME) : 0;
}

static uint64_t take_used_ns(uint64_t now_ns)
{
    if (now_ns < own.next_cpu_reading_ns)
        return 0;

    uint64_t cpu_ns = kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    uint64_t used_ns = cpu_ns > own.told_cpu_ns ? cpu_ns - own.told_cpu_ns : 0;
    own.told_cpu_ns = cpu_ns;
    own.next_cpu_reading_ns = now_ns + NS_BETWEEN_CPU_READINGS;
    return used_ns;
}

SampleCost sample_cost_end(uint64_t start)
{
    if (start == 0)
        return (SampleCost){own.mean_ns + UNTIMED_NS};

    uint64_t now = kernel_clock_ns(CLOCK_BOOTTIME);
    uint32_t spent = now - start < LONGEST_SAMPLE_NS ? (uint32_t)(now - start) : LONGEST_SAMPLE_NS;
    own.mean_ns = (own.mean_ns * (TIMINGS_IN_MEAN - 1) + spent) / TIMINGS_IN_MEAN;
    return (SampleCost){own.mean_ns + UNTIMED_NS, take_used_ns(now)};
}

void sample_cost_restart(void)
{
    own.count = 0;
    own.next_cpu_reading_ns = 0;
    own.told_cpu_ns = 0;
}
