/* Finds the function that the loader would have given a caller of one of our OpenMP wrappers.
 * A plugin may bring a runtime of its own, which the rest of the process does not see. */
#pragma once

#include "collect/openmp/gomp_functions.h"

#include <stdbool.h>
#include <stdint.h>

/* Where a call goes. It holds until the next dlclose. */
typedef struct {
    void *function;
    int (*thread_number)(void); /* The runtime's own omp_get_thread_num, or NULL. */
    bool has_tool_interface;    /* LLVM's runtime offers these names too, and reports by itself. */
    bool is_borrowed;           /* The caller sees no such function; a library near it does. */
} GompTarget;

/* `caller` is an address in the calling code. Takes the loader's lock. Where no runtime has the
 * function, it ends the process, as the loader would have. */
GompTarget gomp_library_find(GompFunction number, const void *caller);

/* Without any lock, from what was found before. */
bool gomp_library_recall(GompFunction number, const void *caller, GompTarget *target);
