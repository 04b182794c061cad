/* Walks the call stack of an interrupted thread by its unwind tables, or its routines' prologues.
 * Signal-safe: it takes no lock and never allocates, so it cannot deadlock against the loader. */
#pragma once

#include "collect/runtime/modules/code_address.h"
#include "collect/stack/unwind/cfi.h"
#include "collect/stack/unwind/frame_state.h"

enum {
    UNWINDER_CACHE_BITS = 9,
    EXTRA_FRAMES_CAPACITY = 256,
    UNWINDER_MAX_STACK_POINTERS = 4096,
};

/* A row of the usual shape: CFA = register + offset, with registers saved near the CFA. */
typedef struct {
    uintptr_t address;
    CodeAddress code;
    uint32_t generation;
    int32_t cfa_offset;
    uint8_t cfa_register;
    uint8_t return_register;
    uint8_t saved_count;
    bool is_outermost;
    uint8_t saved_registers[ARCH_CALLEE_SAVED_COUNT];
    int16_t saved_offsets[ARCH_CALLEE_SAVED_COUNT];
} CachedRow;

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
    CfiMachine machine;
    CachedRow cache[1 << UNWINDER_CACHE_BITS];

    /* For each frame of the latest walk. A frame's variables lie between its own and the next. */
    uintptr_t stack_pointers[UNWINDER_MAX_STACK_POINTERS];
} Unwinder;

typedef enum {
    STEP_TO_CALLER,
    STEP_TO_INTERRUPTED_CODE,
    STEP_WAS_OUTERMOST,
    STEP_FAILED,
} UnwindStep;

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
