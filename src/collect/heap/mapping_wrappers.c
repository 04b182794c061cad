/* Wraps mmap and its relatives. Only anonymous memory that can be written counts, shared or not:
 * the rest is files and reserved addresses. An allocator's own mappings are counted as its blocks.
 */

#include "collect/heap/next_allocator.h"
#include "collect/heap/tracking.h"
#include "collect/runtime/next_functions.h"
#include "collect/runtime/system/kernel.h"
#include "format/heap.h"

/* With large files on, the headers would turn the one name into the other. */
EXPORTED __typeof__(mmap) wrap_mmap __asm__("mmap");
EXPORTED __typeof__(mmap) wrap_mmap64 __asm__("mmap64") __attribute__((alias("mmap")));

/* libc declares it as variadic. A named argument lies in the same place. */
EXPORTED void *wrap_mremap(void *old, size_t old_size, size_t size, int flags,
                           void *target) __asm__("mremap");

static size_t in_whole_pages(size_t size)
{
    size_t page_size = (size_t)getpagesize();
    return (size + page_size - 1) & -page_size;
}

/* For an allocator that starts up while we are still looking for it. */
static long result_of(long kernel_result)
{
    if (kernel_result >= 0)
        return kernel_result;
    errno = (int)-kernel_result;
    return -1;
}

void *wrap_mmap(void *wanted, size_t size, int protection, int flags, int descriptor, off_t offset)
{
    if (!next_allocator_find())
        return (void *)result_of(KERNEL_CALL_FOR_PROGRAM(SYS_mmap, (long)wanted, (long)size,
                                                         protection, flags, descriptor, offset));
    if (!tracking_is_on() || next_allocator_holds(__builtin_return_address(0)))
        return next_allocator.mmap(wanted, size, protection, flags, descriptor, offset);

    void *start = next_allocator.mmap(wanted, size, protection, flags, descriptor, offset);
    if (start == MAP_FAILED)
        return start;

    size = in_whole_pages(size);
    if (flags & MAP_FIXED)
        tracking_remove_mappings(start, size);
    if ((flags & MAP_ANONYMOUS) && (protection & PROT_WRITE))
        tracking_add_mapping(start, size,
                             CAPTURE_HEAP_IS_MAPPING |
                                 (flags & MAP_SHARED ? CAPTURE_HEAP_IS_SHARED : 0));
    return start;
}

EXPORTED int munmap(void *start, size_t size)
{
    if (!next_allocator_find())
        return (int)result_of(KERNEL_CALL_FOR_PROGRAM(SYS_munmap, (long)start, (long)size));

    /* The kernel refuses any other start. */
    if (in_whole_pages((uintptr_t)start) == (uintptr_t)start)
        tracking_remove_mappings(start, in_whole_pages(size));
    return next_allocator.munmap(start, size);
}

/* Like realloc, it counts as a free and an allocation; but only of a mapping that counts. */
void *wrap_mremap(void *old, size_t old_size, size_t size, int flags, void *target)
{
    if (!next_allocator_find())
        return (void *)result_of(KERNEL_CALL_FOR_PROGRAM(SYS_mremap, (long)old, (long)old_size,
                                                         (long)size, flags, (long)target));

    uint32_t kind = tracking_remove_mappings(old, in_whole_pages(old_size));
    void *start = next_allocator.mremap(old, old_size, size, flags, target);
    if (start != MAP_FAILED && (flags & MREMAP_FIXED))
        tracking_remove_mappings(start, in_whole_pages(size));

    if (kind != 0 && start != MAP_FAILED)
        tracking_add_mapping(start, in_whole_pages(size), kind);
    else if (kind != 0)
        tracking_add_mapping(old, in_whole_pages(old_size), kind);
    return start;
}
