#include "collect/cpu/cpu_timer.h"

#include "collect/runtime/signals/shared_signal.h"
#include "collect/runtime/system/kernel.h"

/* Its address tells our timers' signals from the program's. */
static char cookie;

uint64_t cpu_timer_tick_ns(void)
{
    struct timespec resolution = {0};
    KERNEL_CALL(SYS_clock_getres, CLOCK_MONOTONIC_COARSE, (long)&resolution);
    return resolution.tv_nsec > 0 ? nanoseconds_of(resolution) : 1;
}

/* A whole period before the first sample would hide every thread that lives for less. With the
 * first one due at a random tick of the period, a thread's expected weight is its CPU time. */
static uint64_t first_delay_ns(uint64_t period_ns, uint64_t tick_ns, uint64_t random)
{
    return random % period_ns / tick_ns * tick_ns + 1;
}

bool cpu_timer_start(CpuTimer *timer, uint64_t period_ns, uint64_t tick_ns, uint64_t random)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = SHARED_SIGNAL,
                             .sigev_value.sival_ptr = &cookie,
                             ._sigev_un._tid = kernel_tid()};
    timer->is_running =
        KERNEL_CALL(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, (long)&event, (long)&timer->id) == 0;

    struct itimerspec schedule = {.it_interval = timespec_of(period_ns),
                                  .it_value =
                                      timespec_of(first_delay_ns(period_ns, tick_ns, random))};
    return timer->is_running && KERNEL_CALL(SYS_timer_settime, timer->id, 0, (long)&schedule) == 0;
}

void cpu_timer_set_period(const CpuTimer *timer, uint64_t period_ns)
{
    struct itimerspec schedule = {timespec_of(period_ns), timespec_of(period_ns)};
    KERNEL_CALL(SYS_timer_settime, timer->id, 0, (long)&schedule);
}

void cpu_timer_stop(CpuTimer *timer)
{
    if (timer->is_running)
        KERNEL_CALL(SYS_timer_delete, timer->id);
    timer->is_running = false;
}

uint32_t cpu_timer_weight(const siginfo_t *info)
{
    if (info->si_code != SI_TIMER || info->si_value.sival_ptr != &cookie)
        return 0;
    return 1 + (uint32_t)info->si_overrun;
}
