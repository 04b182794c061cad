/* A timer on one thread's CPU clock. It needs no privilege, sees system time, and never fires
 * while the thread sleeps, so it interrupts no poll or nanosleep. */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int id;
    bool is_running;
} CpuTimer;

/* The kernel looks at these timers once a tick, so a shorter period is of no use. */
uint64_t cpu_timer_tick_ns(void);

/* On the thread to be timed. */
bool cpu_timer_start(CpuTimer *timer, uint64_t period_ns, uint64_t tick_ns, uint64_t random);
void cpu_timer_set_period(const CpuTimer *timer, uint64_t period_ns);
void cpu_timer_stop(CpuTimer *timer);

/* The number of periods that a signal stands for; 0 if no CPU timer of ours sent it. */
uint32_t cpu_timer_weight(const siginfo_t *info);
