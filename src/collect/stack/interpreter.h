/* Lets the collector of an interpreted language add its frames to every stack that is walked.
 * All of it is signal-safe, and does nothing while there is no such collector. */
#pragma once

#include "collect/stack/unwind/unwinder.h"

#include <pthread.h>

/* What the unwinder has just walked, innermost first. */
typedef struct {
    CodeAddress *frames;
    const uintptr_t *stack_pointers;
    size_t depth;
    size_t capacity;
} WalkedStack;

typedef struct {
    /* Returns the new depth. `thread` is NULL for the calling one. */
    size_t (*add_frames)(WalkedStack stack, const pthread_t *thread);

    /* As interpreter_lock_at(). */
    const char *(*lock_at)(uintptr_t address, pthread_t *holder);
} Interpreter;

/* In a collector's begin_process(). */
void interpreter_use(const Interpreter *interpreter);

/* For the frames of the unwinder's latest walk, of the calling thread. Returns the new depth. */
size_t interpreter_add_frames(const Unwinder *unwinder, CodeAddress *frames, size_t depth,
                              size_t capacity);

/* Likewise for another thread, which may wake meanwhile. The writer thread may call it. */
size_t interpreter_add_frames_of(pthread_t thread, const Unwinder *unwinder, CodeAddress *frames,
                                 size_t depth, size_t capacity);

/* The name of the interpreter's lock that holds this address, or NULL. `*holder` is 0 if that lock
 * is free. The writer thread may call it. */
const char *interpreter_lock_at(uintptr_t address, pthread_t *holder);
