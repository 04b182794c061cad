/* Asks the loader for the OpenMP functions that one part of the process can see. All of these take
 * the loader's lock, and only fill in what is still NULL. */
#pragma once

#include "collect/openmp/gomp_functions.h"

#include <stdbool.h>

typedef struct {
    void *functions[GOMP_FUNCTION_COUNT];
    int (*thread_number)(void);
    bool has_tool_interface;
} Gomp;

/* Those that everyone sees. */
bool gomp_scope_has_global_runtime(void);
void gomp_scope_add_global(Gomp *gomp);

/* Those of the runtime that the loader has bound a library's other calls to, if a different one has
 * been loaded for everyone since. */
void gomp_scope_add_superseded(Gomp *gomp, GompFunction wanted, const char *name);

/* Those of a loaded library and of the libraries that it needs. */
void gomp_scope_add_library(Gomp *gomp, const char *name);

/* Those of the library that has `wanted` and was loaded nearest to the one called `name`. */
void gomp_scope_add_nearest(Gomp *gomp, GompFunction wanted, const char *name);

/* Loads libgomp, which a linker leaves out when libvmon.so has every name that it needs. */
void gomp_scope_add_default(Gomp *gomp);

const char *gomp_function_name(GompFunction number);
