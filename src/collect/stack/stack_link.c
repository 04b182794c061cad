#include "collect/stack/stack_link.h"

#include "collect/runtime/collector.h"
#include "collect/stack/interpreter.h"

#include <string.h>

typedef struct {
    const ForkStack *origin;
    unsigned serial;
    CaptureMarker wait;
    const ExtraFrames *extra;
} Link;

static THREAD_LOCAL volatile Link own;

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

static bool has_region_ended(void)
{
    return own.origin != NULL && atomic_load(&own.origin->serial) != own.serial;
}

static size_t append_origin(CodeAddress *frames, size_t depth, size_t capacity)
{
    size_t origin_depth = own.origin->depth;
    if (origin_depth > FORK_STACK_MAX_DEPTH || depth + 1 + origin_depth > capacity)
        return depth;

    frames[depth] = code_address_of_marker(CAPTURE_MARKER_WORKER);
    memcpy(frames + depth + 1, own.origin->frames, origin_depth * sizeof *frames);

    /* The region may have ended, and the next begun, during the copying. */
    atomic_thread_fence(memory_order_acquire);
    return has_region_ended() ? depth : depth + 1 + origin_depth;
}

size_t stack_link_walk(Unwinder *unwinder, const ucontext_t *context, CodeAddress *frames,
                       size_t capacity)
{
    bool is_idle = has_region_ended();
    CaptureMarker wait = is_idle ? CAPTURE_MARKER_IDLE : own.wait;
    size_t depth = 0;
    if (wait != (CaptureMarker)NOT_WAITING)
        frames[depth++] = code_address_of_marker(wait);

    unwinder->extra = own.extra;
    CodeAddress *walked = frames + depth;
    size_t room = capacity - depth;
    size_t native_depth = context != NULL ? unwinder_walk(unwinder, context, walked, room)
                                          : unwinder_walk_from_here(unwinder, walked, room);
    depth += interpreter_add_frames(unwinder, walked, native_depth, room);
    return own.origin != NULL && !is_idle ? append_origin(frames, depth, capacity) : depth;
}
