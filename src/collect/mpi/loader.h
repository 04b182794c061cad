/* Finds the program's MPI, and the tracer that was built for it. */
#pragma once

#include "collect/mpi/tracer.h"

/* Both are NULL until a tracer is loaded. */
extern const Tracer *loaded_tracer;
extern const MessageRecorder *loaded_recorder;

bool loader_is_own(const void *function);

/* The function that `caller` would get without this library, or NULL. */
void *loader_find(const char *name, uintptr_t caller);

/* Never NULL: for a function that does not exist, one that fails. */
AnyFunction loader_find_next(const char *name, uintptr_t caller);

/* If there is none for this MPI it says so, and the program runs untraced. */
void loader_load_tracer(uintptr_t caller);
