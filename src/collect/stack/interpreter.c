#include "collect/stack/interpreter.h"

#include <stdatomic.h>

static _Atomic(const Interpreter *) used;

void interpreter_use(const Interpreter *interpreter)
{
    used = interpreter;
}

static size_t add_frames(const pthread_t *thread, const Unwinder *unwinder, CodeAddress *frames,
                         size_t depth, size_t capacity)
{
    const Interpreter *interpreter = used;
    if (interpreter == NULL || depth == 0 || depth > UNWINDER_MAX_STACK_POINTERS)
        return depth;
    return interpreter->add_frames((WalkedStack){frames, unwinder->stack_pointers, depth, capacity},
                                   thread);
}

size_t interpreter_add_frames(const Unwinder *unwinder, CodeAddress *frames, size_t depth,
                              size_t capacity)
{
    return add_frames(NULL, unwinder, frames, depth, capacity);
}

size_t interpreter_add_frames_of(pthread_t thread, const Unwinder *unwinder, CodeAddress *frames,
                                 size_t depth, size_t capacity)
{
    return add_frames(&thread, unwinder, frames, depth, capacity);
}

const char *interpreter_lock_at(uintptr_t address, pthread_t *holder)
{
    const Interpreter *interpreter = used;
    return interpreter != NULL ? interpreter->lock_at(address, holder) : NULL;
}
