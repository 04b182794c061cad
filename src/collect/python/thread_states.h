/* Reads the interpreter's list of threads, and its global lock, from outside those threads. */
#pragma once

#include "collect/python/discovery.h"
#include "collect/python/memory.h"

#include <pthread.h>

/* The innermost frame of a thread state, or 0. */
uintptr_t thread_states_current_frame(const Layout *layout, Memory *memory, uintptr_t state);

/* The state in which that thread runs Python code, or 0. */
uintptr_t thread_states_find(const Python *python, Memory *memory, pthread_t thread);

/* Whether the address lies in a GIL. If so, `*holder` is who has it, or 0. */
bool thread_states_is_in_gil(const Python *python, Memory *memory, uintptr_t address,
                             pthread_t *holder);
