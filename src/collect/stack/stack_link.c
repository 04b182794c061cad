#include "collect/stack/stack_link.h"

#include "collect/runtime/collector.h"
#include "collect/stack/interpreter.h"

#include <string.h>

static THREAD_LOCAL volatile StackLink own;

const volatile StackLink *stack_link_own(void)
{
    return &own;
}

void stack_link_to(const ForkStack *origin)
{
    own.serial = origin != NULL ? atomic_load(&origin->serial) : 0;
    own.origin = origin;
}

void stack_link_mark_wait(CaptureMarker wait)
{
    own.wait = wait;
}

void stack_link_use_extra_frames(const ExtraFrames *extra)
{
    own.extra = extra;
}

bool stack_link_has_ended(const StackLink *link)
{
    return link->origin != NULL && atomic_load(&link->origin->serial) != link->serial;
}

/* Returns the number of frames that it has put in. */
static size_t begin_walk(const StackLink *link, Unwinder *unwinder, CodeAddress *frames)
{
    CaptureMarker wait = stack_link_has_ended(link) ? CAPTURE_MARKER_IDLE : link->wait;
    unwinder->extra = link->extra;
    if (wait == (CaptureMarker)NOT_WAITING)
        return 0;

    frames[0] = code_address_of_marker(wait);
    return 1;
}

static size_t append_origin(const StackLink *link, CodeAddress *frames, size_t depth,
                            size_t capacity)
{
    if (link->origin == NULL || stack_link_has_ended(link))
        return depth;

    size_t origin_depth = link->origin->depth;
    if (origin_depth > FORK_STACK_MAX_DEPTH || depth + 1 + origin_depth > capacity)
        return depth;

    frames[depth] = code_address_of_marker(CAPTURE_MARKER_WORKER);
    memcpy(frames + depth + 1, link->origin->frames, origin_depth * sizeof *frames);

    /* The region may have ended, and the next begun, during the copying. */
    atomic_thread_fence(memory_order_acquire);
    return stack_link_has_ended(link) ? depth : depth + 1 + origin_depth;
}

size_t stack_link_walk(Unwinder *unwinder, const ucontext_t *context, CodeAddress *frames,
                       size_t capacity)
{
    StackLink link = own;
    size_t depth = begin_walk(&link, unwinder, frames);
    CodeAddress *walked = frames + depth;
    size_t room = capacity - depth;
    size_t native_depth = context != NULL ? unwinder_walk(unwinder, context, walked, room)
                                          : unwinder_walk_from_here(unwinder, walked, room);
    depth += interpreter_add_frames(unwinder, walked, native_depth, room);
    return append_origin(&link, frames, depth, capacity);
}

size_t stack_link_walk_other(Unwinder *unwinder, const OtherThread *thread, CodeAddress *frames,
                             size_t capacity)
{
    size_t depth = begin_walk(&thread->link, unwinder, frames);
    CodeAddress *walked = frames + depth;
    size_t room = capacity - depth;
    size_t native_depth = unwinder_walk_from(unwinder, thread->state, walked, room);
    depth += interpreter_add_frames_of(thread->handle, unwinder, walked, native_depth, room);
    return append_origin(&thread->link, frames, depth, capacity);
}
