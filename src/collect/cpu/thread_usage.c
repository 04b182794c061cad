#include "collect/cpu/thread_usage.h"

#include "collect/runtime/system/kernel.h"

#include <sys/resource.h>

/* libc has no names for these. */
enum {
    THREAD_USER_AND_SYSTEM_CLOCK = -4,
    THREAD_USER_CLOCK = -3,
};

ThreadUsage thread_usage_read_clocks(void)
{
    return (ThreadUsage){.monotonic_ns = kernel_clock_ns(CLOCK_MONOTONIC),
                         .cpu_ns = kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID)};
}

ThreadUsage thread_usage_read(void)
{
    struct rusage usage = {0};
    KERNEL_CALL(SYS_getrusage, RUSAGE_THREAD, (long)&usage);

    ThreadUsage now = thread_usage_read_clocks();
    now.ticked_user_ns = kernel_clock_ns(THREAD_USER_CLOCK);
    now.ticked_ns = kernel_clock_ns(THREAD_USER_AND_SYSTEM_CLOCK);
    now.faults = usage.ru_minflt + usage.ru_majflt;
    now.sleeps = usage.ru_nvcsw;
    now.switches = usage.ru_nvcsw + usage.ru_nivcsw;
    return now;
}
