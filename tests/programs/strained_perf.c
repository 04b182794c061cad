/* Preloaded, it gives the perf events of a kernel under strain, on any machine. */

#include "work.h"

#include <dlfcn.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdarg.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* An event that has been throttled, and has had a counter for half of the time. */
static int make_up_sampled_event(void)
{
    long page = sysconf(_SC_PAGESIZE);
    struct perf_event_header record = {.type = PERF_RECORD_THROTTLE, .size = sizeof record};
    struct perf_event_mmap_page description = {.time_enabled = 2,
                                               .time_running = 1,
                                               .data_head = sizeof record,
                                               .data_offset = page,
                                               .data_size = page};

    int file = memfd_create("event", MFD_CLOEXEC);
    REQUIRE(write(file, &description, sizeof description) > 0);
    REQUIRE(pwrite(file, &record, sizeof record, page) > 0);
    return file;
}

/* A real event does not run while its thread is on another processor than its own. */
static int keep_away_from_a_processor(void)
{
    cpu_set_t set;
    int here = sched_getcpu();
    CPU_ZERO(&set);
    CPU_SET(here, &set);
    REQUIRE(sched_setaffinity(0, sizeof set, &set) == 0);
    return here == 0 ? 1 : 0;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved. */
long syscall(long number, ...)
{
    long words[6];
    va_list rest;
    va_start(rest, number);
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        words[i] = va_arg(rest, long);
    va_end(rest);

    if (number == SYS_perf_event_open) {
        if (((const struct perf_event_attr *)words[0])->sample_period != 0)
            return make_up_sampled_event();
        words[2] = keep_away_from_a_processor();
    }
    __typeof__(syscall) *next = dlsym(RTLD_NEXT, "syscall");
    return next(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}
