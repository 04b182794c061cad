/* Hangs a worker's stack under the stack that has forked its parallel region, and marks its waits.
 * Signal-safe. */
#pragma once

#include "collect/stack/unwind/unwinder.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    FORK_STACK_MAX_DEPTH = 1024,
    NOT_WAITING = 0,
};

/* Never freed, since a worker may look at it after its region has ended. */
typedef struct {
    atomic_uint serial; /* It changes when the region ends. */
    size_t depth;
    CodeAddress frames[FORK_STACK_MAX_DEPTH];
} ForkStack;

typedef struct {
    const ForkStack *origin;
    unsigned serial;
    CaptureMarker wait;
    const ExtraFrames *extra;
} StackLink;

/* A thread that is blocked, with a copy of its link. */
typedef struct {
    pthread_t handle;
    StackLink link;
    FrameState state;
} OtherThread;

/* Whether the region that it is linked to has ended. */
bool stack_link_has_ended(const StackLink *link);

/* The calling thread's. It goes when the thread does. */
const volatile StackLink *stack_link_own(void);

/* These are about the calling thread. It counts as idle once the origin's serial has changed. */
void stack_link_to(const ForkStack *origin);
void stack_link_mark_wait(CaptureMarker wait);

/* The calling thread's stacks get these frames, until it passes NULL. */
void stack_link_use_extra_frames(const ExtraFrames *extra);

/* As unwinder_walk() or, without a context, unwinder_walk_from_here(), with the link and an
 * interpreter's frames. */
size_t stack_link_walk(Unwinder *unwinder, const ucontext_t *context, CodeAddress *frames,
                       size_t capacity);
size_t stack_link_walk_other(Unwinder *unwinder, const OtherThread *thread, CodeAddress *frames,
                             size_t capacity);
