/* Opens and closes contexts. A routine that is both tiny and very hot would drown in the reading of
 * the clock, so only a few of its calls are timed. */
#pragma once

#include "collect/calls/context.h"
#include "collect/runtime/system/arch.h"

#include <stdatomic.h>

enum {
    TIMING_CALLS_TO_BE_HOT = 4096,
    TIMING_SHORTEST_SKIP = 64,
    TIMING_SKIP_VARIATION = 127, /* A fixed stride could beat against the program's own. */
    TIMING_OUTLIER_FACTOR = 2,
};

/* A mean below this is tiny. 0 has every call timed. */
extern __attribute__((visibility("hidden"))) uint64_t timing_tiny_ticks;

/* Signals mostly land just after the slow reading of the clock. Here and in closing, it therefore
 * comes last, so that a handler is timed within the context that it hangs under. */
static inline void timing_open(Context *context, const Entry *entry)
{
    context->stack = entry->stack;
    context->call_site = entry->call_site;
    context->hook_site = entry->hook_site;
    atomic_signal_fence(memory_order_seq_cst);
    flow_cursor.current = context;
    atomic_signal_fence(memory_order_seq_cst);

    if (++context->calls >= context->next_timed_call)
        context->started = arch_ticks();
}

static inline void timing_add_call(Context *context, uint64_t now)
{
    /* The clocks of two processors can differ a little. */
    uint64_t ticks = now > context->started ? now - context->started : 0;
    context->started = 0;
    context->ticks += ticks;

    if (++context->timed_calls < TIMING_CALLS_TO_BE_HOT ||
        context->ticks >= context->timed_calls * timing_tiny_ticks)
        return;

    /* A call that was interrupted must not stand for a hundred others. */
    uint64_t longest = TIMING_OUTLIER_FACTOR * timing_tiny_ticks;
    context->sample_ticks += ticks < longest ? ticks : longest;
    context->sample_calls++;
    context->next_timed_call =
        context->calls + TIMING_SHORTEST_SKIP + (hash_mix(now, 0) & TIMING_SKIP_VARIATION);
}

static inline void timing_close(Context *context)
{
    flow_cursor.current = context->parent;
    atomic_signal_fence(memory_order_seq_cst);

    if (context->started != 0)
        timing_add_call(context, arch_ticks());
}
