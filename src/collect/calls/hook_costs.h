/* Measures what the hooks themselves take, so that it can be subtracted. */
#pragma once

/* In ticks a call. */
typedef struct {
    double timed;
    double timed_inside;  /* The part of that which the call's own time includes. */
    double sample_inside; /* Likewise when few calls are timed, which the processor mispredicts. */
    double untimed;
} HookCosts;

/* On a thread that has no tracer, with signals blocked. Also sets timing_tiny_ticks. */
HookCosts hook_costs_measure(void);
