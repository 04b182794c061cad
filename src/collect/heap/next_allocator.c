#include "collect/heap/next_allocator.h"

#include "collect/runtime/collector.h"
#include "collect/runtime/modules/loaded_object.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>

static void find_and_free(void *block)
{
    if (next_allocator_find())
        next_allocator.free(block);
}

NextAllocator next_allocator = {.free = find_and_free};

static atomic_bool is_found;
static THREAD_LOCAL volatile bool is_searching;

bool next_allocator_find(void)
{
    if (is_found || is_searching)
        return is_found;

    int saved_errno = errno;
    is_searching = true;
#define FIND(name) next_allocator.name = (__typeof__(name) *)dlsym(RTLD_NEXT, #name);
    NEXT_ALLOCATOR_FUNCTIONS(FIND)
#undef FIND
    is_searching = false;
    errno = saved_errno;
    is_found = true;
    return true;
}

bool next_allocator_holds(const void *code)
{
    static _Atomic uintptr_t start;
    static _Atomic uintptr_t end;

    LoadedObject allocator;
    if (end == 0 && loaded_object_at((uintptr_t)next_allocator.malloc, &allocator)) {
        start = allocator.start;
        end = allocator.end;
    }
    return (uintptr_t)code < end && (uintptr_t)code >= start;
}
