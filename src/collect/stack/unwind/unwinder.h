/* Walks the call stack of an interrupted thread by its unwind tables, or its routines' prologues.
 * Signal-safe: it takes no lock and never allocates, so it cannot deadlock against the loader. */
#pragma once

#include "collect/runtime/modules/code_address.h"
#include "collect/stack/unwind/cfi.h"
#include "collect/stack/unwind/frame_state.h"
#include "collect/stack/unwind/row_cache.h"

enum {
    EXTRA_FRAMES_CAPACITY = 256,
    UNWINDER_MAX_STACK_POINTERS = 4096,
};

/* Code to show as the caller of the frame that holds `stack_address`. */
typedef struct {
    uintptr_t stack_address;
    CodeAddress code;
} ExtraFrame;

/* Outermost first. Those past the capacity are only counted. */
typedef struct {
    size_t count;
    ExtraFrame frames[EXTRA_FRAMES_CAPACITY];
} ExtraFrames;

/* One for each thread. All zeros is a valid start. */
typedef struct {
    const ExtraFrames *extra; /* Or NULL. */

    /* The pages of the thread's own stack that are known, and stay as long as it does. */
    uintptr_t first_own_page;
    uintptr_t end_of_own_pages;

    CfiMachine machine;
    RowCache cache;

    /* For each frame of the latest walk. A frame's variables lie between its own and the next. */
    uintptr_t stack_pointers[UNWINDER_MAX_STACK_POINTERS];
} Unwinder;

typedef enum {
    STEP_TO_CALLER,
    STEP_TO_INTERRUPTED_CODE,
    STEP_WAS_OUTERMOST,
    STEP_FAILED,
} UnwindStep;

/* For an unwinder that only the calling thread will use from now on, and on the stack that it was
 * started with. Walks then need not ask the kernel about each page of that stack again. */
void unwinder_adopt_stack(Unwinder *unwinder);

/* Names the frame at `address` in `*code`, and moves `state` on to its caller. A step that fails
 * leaves the registers alone. */
UnwindStep unwinder_step(Unwinder *unwinder, FrameState *state, uintptr_t address,
                         CodeAddress *code);

/* Fills `frames`, innermost first, and returns their number; `capacity` is at least 2.
 * A stack whose outermost frame was not reached ends with the truncation marker. */
size_t unwinder_walk(Unwinder *unwinder, const ucontext_t *context, CodeAddress *frames,
                     size_t capacity);
size_t unwinder_walk_from(Unwinder *unwinder, FrameState state, CodeAddress *frames,
                          size_t capacity);

/* Likewise for the calling thread. The innermost frames are the collector's own. */
size_t unwinder_walk_from_here(Unwinder *unwinder, CodeAddress *frames, size_t capacity);
