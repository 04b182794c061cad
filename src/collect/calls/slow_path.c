#include "collect/calls/slow_path.h"

#include "collect/calls/caller.h"
#include "collect/calls/flow.h"
#include "collect/calls/timing.h"
#include "collect/runtime/notices.h"

/* The call is counted, and its time stays with the innermost context that had room. */
static void spill(Tracer *tracer, const Entry *entry)
{
    Context *stray = tracer_find_or_add(tracer, tracer->strays, entry->function, CONTEXT_CALL);
    if (stray == NULL)
        stray = tracer->strays;
    if (stray->calls++ == 0)
        notices_add(CAPTURE_NOTICE_NO_ROOM, "contexts", "");

    if (flow_cursor.current == &tracer->spill) {
        tracer->spill_depth++;
        return;
    }
    tracer->spill = (Context){.parent = flow_cursor.current,
                              .next_timed_call = CONTEXT_NEVER_TIMED,
                              .kind = CONTEXT_SPILL};
    tracer->spill_depth = 1;
    timing_open(&tracer->spill, entry);
}

static void enter_from_true_caller(Tracer *tracer, const Entry *entry)
{
    Caller caller = caller_find(flow_cursor.current, entry);
    tracer_close_inside(tracer, caller.context);

    Context *context = tracer_find_or_add(tracer, caller.context, entry->function, CONTEXT_CALL);
    if (context == NULL) {
        spill(tracer, entry);
        return;
    }

    intptr_t gap = caller.context->stack - entry->stack;
    if (gap < context->smallest_gap)
        context->smallest_gap = gap;
    context->is_ever_called |= !caller.is_inlined;
    timing_open(context, entry);
}

void slow_path_enter(uintptr_t function, uintptr_t call_site, uintptr_t hook_site, intptr_t stack)
{
    Entry entry = {function, call_site, hook_site, stack};
    Tracer *tracer = tracer_own() != NULL ? tracer_own() : flow_begin_tracing();
    if (tracer == NULL)
        return;

    Context *parent = flow_cursor.current;
    Context *context = tracer_find(tracer, parent, function);
    if (context != NULL && parent->stack - stack >= context->smallest_gap)
        timing_open(context, &entry);
    else if (parent == &tracer->spill && stack < parent->stack)
        spill(tracer, &entry);
    else
        enter_from_true_caller(tracer, &entry);
}

/* After a jump its depth is too high, and only the stack tells that it has been left. */
static bool is_spilled_call(const Tracer *tracer, intptr_t stack)
{
    const Context *outer = tracer->spill.parent;
    return flow_cursor.current == &tracer->spill &&
           (stack <= outer->stack || tracer->spill_depth == 1);
}

void slow_path_exit(uintptr_t function, intptr_t stack)
{
    Tracer *tracer = tracer_own();
    if (tracer == NULL)
        return;

    if (is_spilled_call(tracer, stack)) {
        if (--tracer->spill_depth == 0)
            timing_close(&tracer->spill);
        return;
    }

    /* A call that is not open was entered on another stack, as a coroutine's can be. */
    Context *context = flow_cursor.current;
    while (context != NULL && context->function != function)
        context = context->parent;
    if (context != NULL) {
        tracer_close_inside(tracer, context);
        timing_close(context);
    }
}
