/* The allocator that our wrappers stand in front of: libc's, or one such as jemalloc. */
#pragma once

#include <malloc.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>

#define NEXT_ALLOCATOR_FUNCTIONS(X)                                                                \
    X(free)                                                                                        \
    X(malloc)                                                                                      \
    X(calloc)                                                                                      \
    X(realloc)                                                                                     \
    X(aligned_alloc)                                                                               \
    X(memalign)                                                                                    \
    X(posix_memalign)                                                                              \
    X(pvalloc)                                                                                     \
    X(valloc)                                                                                      \
    X(mmap)                                                                                        \
    X(mremap)                                                                                      \
    X(munmap)

typedef struct {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument names a member. */
#define DECLARE_POINTER(name) __typeof__(name) *name;
    NEXT_ALLOCATOR_FUNCTIONS(DECLARE_POINTER)
#undef DECLARE_POINTER
} NextAllocator;

/* Its `free` can be called at any time, and the others once next_allocator_find() has given true.
 */
extern __attribute__((visibility("hidden"))) NextAllocator next_allocator;

/* False during the search itself, in which dlsym may allocate. It copes with being refused. */
bool next_allocator_find(void);

/* Whether that code is in the allocator's own library. */
bool next_allocator_holds(const void *code);
