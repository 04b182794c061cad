/* Wraps malloc and its relatives. Fortran's allocate and libstdc++'s new come through here too.
 * A call that is not followed is a few instructions and a jump, and leaves no frame. */

#include "collect/heap/next_allocator.h"
#include "collect/heap/sampling.h"
#include "collect/heap/tracking.h"
#include "collect/runtime/next_functions.h"

#include <errno.h>

#define SLOW_PATH static __attribute__((noinline))

/* sampling_skips() is false until a slow path has run, so the allocator is found before any jump.
 */
#define WRAP_ALLOCATION(name, size, parameters, arguments)                                         \
    SLOW_PATH void *sample_##name parameters                                                       \
    {                                                                                              \
        if (!next_allocator_find())                                                                \
            return NULL;                                                                           \
        if (!tracking_is_wanted())                                                                 \
            return next_allocator.name arguments;                                                  \
        return tracking_add_block(next_allocator.name arguments, size);                            \
    }                                                                                              \
    EXPORTED void *name parameters                                                                 \
    {                                                                                              \
        return sampling_skips(size) ? next_allocator.name arguments : sample_##name arguments;     \
    }

/* clang-format off */
WRAP_ALLOCATION(malloc, size, (size_t size), (size))
WRAP_ALLOCATION(calloc, count * size, (size_t count, size_t size), (count, size))
WRAP_ALLOCATION(aligned_alloc, size, (size_t alignment, size_t size), (alignment, size))
WRAP_ALLOCATION(memalign, size, (size_t alignment, size_t size), (alignment, size))
WRAP_ALLOCATION(pvalloc, size, (size_t size), (size))
WRAP_ALLOCATION(valloc, size, (size_t size), (size))
/* clang-format on */

SLOW_PATH int sample_posix_memalign(void **block, size_t alignment, size_t size)
{
    if (!next_allocator_find())
        return ENOMEM;
    if (!tracking_is_wanted())
        return next_allocator.posix_memalign(block, alignment, size);

    int error = next_allocator.posix_memalign(block, alignment, size);
    if (error == 0)
        tracking_add_block(*block, size);
    return error;
}

EXPORTED int posix_memalign(void **block, size_t alignment, size_t size)
{
    if (sampling_skips(size))
        return next_allocator.posix_memalign(block, alignment, size);
    return sample_posix_memalign(block, alignment, size);
}

/* It counts as a free and an allocation of the new size. */
SLOW_PATH void *sample_realloc(void *old, size_t size, bool is_skipped)
{
    if (!next_allocator_find())
        return NULL;
    if (!tracking_is_wanted())
        return next_allocator.realloc(old, size);

    size_t old_size = live_blocks_may_hold(old) ? tracking_remove_block(old) : 0;
    void *block = next_allocator.realloc(old, size);
    if (block == NULL && size > 0 && old_size > 0)
        tracking_restore_block(old, old_size);
    return is_skipped ? block : tracking_add_block(block, size);
}

EXPORTED void *realloc(void *old, size_t size)
{
    bool is_skipped = sampling_skips(size);
    if (is_skipped && !live_blocks_may_hold(old))
        return next_allocator.realloc(old, size);
    return sample_realloc(old, size, is_skipped);
}

SLOW_PATH void remove_and_free(void *block)
{
    tracking_remove_block(block);
    next_allocator.free(block);
}

EXPORTED void free(void *block)
{
    if (live_blocks_may_hold(block))
        remove_and_free(block);
    else
        next_allocator.free(block);
}
