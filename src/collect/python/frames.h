/* Follows one thread's chain of Python frames. Signal-safe. */
#pragma once

#include "collect/python/code_reader.h"

enum {
    FRAMES_CAPACITY = 2048,
};

typedef struct {
    CodeAddress location;

    /* A variable of the C call that runs it, and so an address in that call's native frame; or 0.
     */
    uintptr_t anchor;

    size_t position; /* The index of that native frame. Filled in by weave_frames(). */
} PythonFrame;

/* Innermost first. */
typedef struct {
    size_t count;
    bool is_cut; /* There are more, further out. */
    PythonFrame frames[FRAMES_CAPACITY];
} PythonStack;

/* A frame that is being changed is left out. If that breaks the chain, the stack is empty. */
void frames_read(CodeReader *reader, uintptr_t thread_state, PythonStack *stack);
