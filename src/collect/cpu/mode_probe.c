#include "collect/cpu/mode_probe.h"

#include "collect/runtime/system/kernel.h"

#include "collect/stack/unwind/stubs.h"
#include <sys/resource.h>

/* The calling thread's clocks that the kernel advances a tick at a time, by where the tick found
 * the thread. libc has no names for them. */
enum {
    THREAD_USER_AND_SYSTEM_CLOCK = -4,
    THREAD_USER_CLOCK = -3,
};

void mode_probe_start(ModeProbe *probe)
{
    struct rusage usage = {0};
    KERNEL_CALL(SYS_getrusage, RUSAGE_THREAD, (long)&usage);
    probe->user_ns = kernel_clock_ns(THREAD_USER_CLOCK);
    probe->total_ns = kernel_clock_ns(THREAD_USER_AND_SYSTEM_CLOCK);
    probe->faults = usage.ru_minflt + usage.ru_majflt;
}

/* Exact when every tick gives a sample. At lower rates it goes by most of the ticks since the last.
 */
CaptureMode mode_probe_classify(ModeProbe *probe, const ucontext_t *context)
{
    ModeProbe before = *probe;
    mode_probe_start(probe);
    probe->was_in_kernel = probe->user_ns == before.user_ns && probe->total_ns > before.total_ns;

    if (stubs_is_after_system_call(context))
        return CAPTURE_MODE_SYSTEM_CALL;

    bool is_mostly_kernel =
        2 * (probe->user_ns - before.user_ns) < probe->total_ns - before.total_ns;
    return is_mostly_kernel && probe->faults > before.faults ? CAPTURE_MODE_PAGE_FAULT
                                                             : CAPTURE_MODE_USER;
}
