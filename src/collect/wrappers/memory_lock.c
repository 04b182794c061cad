/* Wraps mlockall(), which would count the collector's reservations against the program's limit,
 * and make them resident. The program's mappings are locked one by one instead. */

#include "collect/runtime/next_functions.h"
#include "collect/runtime/runtime.h"
#include "collect/runtime/system/kernel.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum {
    CHUNK_SIZE = 2048,
    HEXADECIMAL = 16,
};

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names for the ends of this library. */
extern const char __ehdr_start[] __attribute__((visibility("hidden")));
extern const char _end[] __attribute__((visibility("hidden")));
/* NOLINTEND(bugprone-reserved-identifier) */

typedef void (*MappingVisitor)(uintptr_t start, size_t size, void *data);

static bool is_collectors(uintptr_t address)
{
    return kernel_is_reserved(address) ||
           (address >= (uintptr_t)__ehdr_start && address < (uintptr_t)_end);
}

/* The kernel joins a mapping with neighbours that are like it, so each end is looked at. */
static void visit_line(const char *line, bool wants_own, MappingVisitor visit, void *data)
{
    char *dash = NULL;
    uintptr_t start = strtoul(line, &dash, HEXADECIMAL);
    uintptr_t end = strtoul(dash + 1, NULL, HEXADECIMAL);
    uintptr_t library_end = ((uintptr_t)_end + getpagesize() - 1) & -(uintptr_t)getpagesize();

    if (start < library_end && end > library_end) {
        if (wants_own)
            visit(start, library_end - start, data);
        start = library_end;
    }
    if ((is_collectors(start) && is_collectors(end - getpagesize())) == wants_own)
        visit(start, end - start, data);
}

/* False without /proc. */
static bool visit_mappings(bool wants_own, MappingVisitor visit, void *data)
{
    int maps = kernel_open("/proc/thread-self/maps", O_RDONLY);
    char chunk[CHUNK_SIZE] = {0};
    char line[sizeof "ffffffffffffffff-ffffffffffffffff"];
    size_t length = 0;
    long size = 0;

    while ((size = KERNEL_CALL(SYS_read, maps, (long)chunk, sizeof chunk)) > 0) {
        for (const char *next = chunk; next < chunk + size; next++) {
            if (*next == '\n') {
                line[length] = '\0';
                length = 0;
                visit_line(line, wants_own, visit, data);
            } else if (length < sizeof line - 1) {
                line[length++] = *next;
            }
        }
    }
    kernel_close(maps);
    return maps >= 0;
}

static void add_size(uintptr_t start, size_t size, void *total)
{
    *(uint64_t *)total += size;
}

/* As in mlockall(), one that cannot be read or locked is passed over. */
static void lock(uintptr_t start, size_t size, void *flags)
{
    if (*(const int *)flags & MCL_ONFAULT)
        KERNEL_CALL_FOR_PROGRAM(SYS_mlock2, (long)start, (long)size, MLOCK_ONFAULT);
    else
        KERNEL_CALL_FOR_PROGRAM(SYS_mlock, (long)start, (long)size);
}

static void unlock(uintptr_t start, size_t size, void *unused)
{
    KERNEL_CALL(SYS_munlock, (long)start, (long)size);
}

static long lock_all(int flags)
{
    return KERNEL_CALL_FOR_PROGRAM(SYS_mlockall, flags);
}

static long lock_programs_memory(int flags)
{
    uint64_t total = 0;
    if (!(flags & MCL_CURRENT) || (flags & ~(MCL_CURRENT | MCL_FUTURE | MCL_ONFAULT)) != 0 ||
        !visit_mappings(false, add_size, &total))
        return lock_all(flags);

    /* The kernel knows who may pass the limit. Locking on first use brings nothing in. */
    long result = lock_all(MCL_CURRENT | MCL_ONFAULT);
    if (result == 0)
        visit_mappings(true, unlock, NULL);
    else if (result == -ENOMEM && total <= kernel_limit(RLIMIT_MEMLOCK))
        KERNEL_CALL_FOR_PROGRAM(SYS_munlockall, 0);
    else
        return result;

    visit_mappings(false, lock, &flags);
    return flags & MCL_FUTURE ? lock_all(flags & ~MCL_CURRENT) : 0;
}

EXPORTED int mlockall(int flags)
{
    if (flags & MCL_FUTURE)
        kernel_keep_reservations_unlocked();

    long result = runtime_is_recording() ? lock_programs_memory(flags) : lock_all(flags);
    return (int)kernel_result_as_libc(result);
}
