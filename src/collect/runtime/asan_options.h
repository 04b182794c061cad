/* A program built with AddressSanitizer refuses to start beside a preloaded library, unless its
 * options allow that. vmon sets them, but a script may set them anew. Signal-safe. */
#pragma once

#include <stddef.h>

/* The bytes that asan_options_restore() needs; 0 if the environment is right as it is. */
size_t asan_options_room(char *const environment[]);

/* Gives `environment` itself if `size` is 0, and else a copy in `room` that has the option. */
char *const *asan_options_restore(char *const environment[], void *room, size_t size);

/* The copy is on the caller's stack, because the child of a vfork must not allocate. */
#define ASAN_OPTIONS_RESTORE(environment)                                                          \
    do {                                                                                           \
        size_t asan_size = asan_options_room(environment);                                         \
        void *asan_room = __builtin_alloca(asan_size + 1);                                         \
        (environment) = asan_options_restore((environment), asan_room, asan_size);                 \
    } while (0)
