#include "collect/calls/hook_costs.h"

#include "collect/calls/instrumentation.h"
#include "collect/calls/timing.h"
#include "collect/calls/tracer.h"

enum {
    TRIALS = 9,
    TIMED_CALLS = 200,
    SAMPLED_CALLS = 4000,

    /* Timing a routine that is not tiny adds less than a tenth to it. */
    TINY_IN_HOOK_COSTS = 10,
};

typedef void (*Routine)(void);
typedef void (*Hook)(void *function, void *call_site);

static void empty_routine(void)
{
    __asm__ volatile("");
}

/* A program reaches each hook by a jump through its PLT, which is a good part of the cost. */
static volatile Hook enter_hook = __cyg_profile_func_enter;
static volatile Hook exit_hook = __cyg_profile_func_exit;

static __attribute__((noinline)) void enter_stub(void *function, void *call_site)
{
    enter_hook(function, call_site);
}

static __attribute__((noinline)) void exit_stub(void *function, void *call_site)
{
    exit_hook(function, call_site);
}

static void traced_routine(void)
{
    enter_stub(traced_routine, __builtin_return_address(0));
    exit_stub(traced_routine, __builtin_return_address(0));
    __asm__ volatile("");
}

static __attribute__((noinline)) double ticks_per_call(volatile Routine routine, int calls)
{
    uint64_t start = arch_ticks();
    for (int i = 0; i < calls; i++)
        routine();
    return (double)(arch_ticks() - start) / calls;
}

/* Disturbances only ever add time. */
static void keep_least(double *least, double value)
{
    if (*least == 0 || value < *least)
        *least = value;
}

static void try_timed(Context *context, HookCosts *costs)
{
    timing_tiny_ticks = 0;
    context->next_timed_call = 0;
    context->ticks = 0;
    keep_least(&costs->timed, ticks_per_call(traced_routine, TIMED_CALLS));
    keep_least(&costs->timed_inside, (double)context->ticks / TIMED_CALLS);
}

static void try_sampled(Context *context, HookCosts *costs)
{
    timing_tiny_ticks = (uint64_t)(TINY_IN_HOOK_COSTS * costs->timed);
    context->timed_calls = TIMING_CALLS_TO_BE_HOT;
    context->sample_ticks = 0;
    context->sample_calls = 0;

    double mixed = ticks_per_call(traced_routine, SAMPLED_CALLS);
    double timed_share = (double)context->sample_calls / SAMPLED_CALLS;
    if (context->sample_calls == 0 || timed_share > 0.5)
        return;
    keep_least(&costs->untimed, mixed - timed_share * costs->timed);
    keep_least(&costs->sample_inside,
               (double)context->sample_ticks / (double)context->sample_calls);
}

HookCosts hook_costs_measure(void)
{
    HookCosts costs = {0};
    double bare_call = 0;

    /* This tracer is never given back, so its counts reach no file. */
    Tracer *tracer = tracer_attach();
    if (tracer == NULL)
        return costs;
    ticks_per_call(traced_routine, 1);
    Context *context = tracer_find(tracer, tracer->root, (uintptr_t)traced_routine);

    for (int trial = 0; trial < TRIALS && context != NULL; trial++) {
        keep_least(&bare_call, ticks_per_call(empty_routine, TIMED_CALLS));
        try_timed(context, &costs);
        try_sampled(context, &costs);
    }
    tracer_detach();

    costs.timed = costs.timed > bare_call ? costs.timed - bare_call : 0;
    costs.untimed = costs.untimed > bare_call ? costs.untimed - bare_call : 0;
    return costs;
}
