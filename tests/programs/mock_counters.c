/* Preloaded, it gives a machine without hardware counters some that count nanoseconds of CPU time.
 * With LIBPFM_FORCE_PMU, PAPI's real component for perf events then runs. */

#include <dlfcn.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <unistd.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved. */
long syscall(long number, ...)
{
    long words[6];
    va_list rest;
    va_start(rest, number);
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        words[i] = va_arg(rest, long);
    va_end(rest);

    struct perf_event_attr clock;
    const struct perf_event_attr *wanted = (const struct perf_event_attr *)words[0];
    if (number == SYS_perf_event_open && wanted->type != PERF_TYPE_SOFTWARE &&
        wanted->type != PERF_TYPE_BREAKPOINT) {
        clock = (struct perf_event_attr){
            .size = sizeof clock,
            .type = PERF_TYPE_SOFTWARE,
            .config = PERF_COUNT_SW_TASK_CLOCK,
            .sample_period = wanted->sample_period,
            .sample_type = wanted->sample_type,
            .read_format = wanted->read_format,
            .wakeup_events = wanted->wakeup_events,
            .disabled = wanted->disabled,
            .pinned = wanted->pinned,
            .exclude_kernel = 1,
        };
        words[0] = (long)&clock;
    }
    __typeof__(syscall) *next = dlsym(RTLD_NEXT, "syscall");
    return next(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}
