#include "collect/runtime/system/kernel.h"

#include "format/buffer.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum {
    MOST_LISTED_RESERVATIONS = 4096, /* Any beyond pass for the program's memory. */
};

atomic_bool kernel_calls_are_forbidden;

static LARGE_VARIABLE struct {
    uintptr_t start;
    atomic_size_t size;
} reservations[MOST_LISTED_RESERVATIONS];
static atomic_size_t reservation_count;
static atomic_size_t reserved_bytes;
static atomic_bool new_mappings_are_locked;

pid_t kernel_pid(void)
{
    return (pid_t)KERNEL_CALL(SYS_getpid, 0);
}

pid_t kernel_tid(void)
{
    return (pid_t)KERNEL_CALL(SYS_gettid, 0);
}

uint64_t kernel_clock_ns(clockid_t clock)
{
    struct timespec now = {0};
    KERNEL_CALL(SYS_clock_gettime, clock, (long)&now);
    return nanoseconds_of(now);
}

uint64_t kernel_limit(int resource)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    KERNEL_CALL(SYS_prlimit64, 0, resource, 0, (long)&limit);
    return limit.rlim_cur;
}

int kernel_open(const char *path, int flags)
{
    return (int)KERNEL_CALL(SYS_openat, AT_FDCWD, (long)path, flags | O_CLOEXEC, 0666);
}

long kernel_read_at(int descriptor, void *bytes, size_t size, off_t offset)
{
    return KERNEL_CALL(SYS_pread64, descriptor, (long)bytes, (long)size, offset);
}

long kernel_write_all(int descriptor, const void *bytes, size_t size)
{
    size_t done = 0;
    while (done < size) {
        long written = KERNEL_CALL(SYS_write, descriptor, (long)bytes + done, size - done);
        if (written > 0)
            done += (size_t)written;
        else if (written != -EINTR)
            return written < 0 ? written : -EIO;
    }
    return (long)done;
}

void kernel_close(int descriptor)
{
    if (descriptor >= 0)
        KERNEL_CALL(SYS_close, descriptor);
}

static size_t terminate(char *text, long result)
{
    size_t length = result > 0 ? (size_t)result : 0;
    text[length] = '\0';
    return length;
}

size_t kernel_read_text(int descriptor, char *text, size_t capacity)
{
    return terminate(text, kernel_read_at(descriptor, text, capacity - 1, 0));
}

size_t kernel_read_file(const char *path, char *text, size_t capacity)
{
    int descriptor = kernel_open(path, O_RDONLY);
    size_t length = kernel_read_text(descriptor, text, capacity);
    kernel_close(descriptor);
    return length;
}

size_t kernel_read_link(const char *path, char *text, size_t capacity)
{
    long result = KERNEL_CALL(SYS_readlinkat, AT_FDCWD, (long)path, (long)text, capacity - 1);
    return terminate(text, result);
}

size_t kernel_read_descriptor_path(int descriptor, char *text, size_t capacity)
{
    char storage[sizeof "/proc/thread-self/fd/2147483647"];
    Buffer link = BUFFER_OVER(storage);
    buffer_add_text(&link, "/proc/thread-self/fd/");
    buffer_add_decimal(&link, (unsigned)descriptor);
    return kernel_read_link(buffer_as_text(&link), text, capacity);
}

static long map_zeros(size_t size)
{
    return KERNEL_CALL(SYS_mmap, 0, (long)size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

/* A mapping that has been unlocked stays so as it grows. */
static long map_unlocked_zeros(size_t size)
{
    long page = map_zeros(1);
    if (page < 0)
        return page;

    KERNEL_CALL(SYS_munlock, page, 1);
    long address = KERNEL_CALL(SYS_mremap, page, 1, (long)size, MREMAP_MAYMOVE);
    if (address < 0)
        KERNEL_CALL(SYS_munmap, page, 1);
    return address;
}

void *kernel_reserve(size_t size)
{
    long address = new_mappings_are_locked ? map_unlocked_zeros(size) : map_zeros(size);
    if (address < 0)
        return NULL;

    /* A huge page would make megabytes resident at the first touch. */
    KERNEL_CALL(SYS_madvise, address, (long)size, MADV_NOHUGEPAGE);

    size_t index = atomic_fetch_add(&reservation_count, 1);
    if (index < MOST_LISTED_RESERVATIONS) {
        reservations[index].start = (uintptr_t)address;
        reservations[index].size = size;
    }
    reserved_bytes += size;
    return (void *)address;
}

bool kernel_is_reserved(uintptr_t address)
{
    for (size_t i = 0; i < reservation_count && i < MOST_LISTED_RESERVATIONS; i++) {
        size_t size = reservations[i].size;
        if (address - reservations[i].start < size)
            return true;
    }
    return false;
}

size_t kernel_reserved_bytes(void)
{
    return reserved_bytes;
}

void kernel_keep_reservations_unlocked(void)
{
    new_mappings_are_locked = true;
}

uint64_t kernel_block_signals(void)
{
    uint64_t all = UINT64_MAX;
    uint64_t before = 0;
    KERNEL_CALL(SYS_rt_sigprocmask, SIG_SETMASK, (long)&all, (long)&before, KERNEL_SIGNAL_SET_SIZE);
    return before;
}

void kernel_restore_signals(uint64_t mask)
{
    KERNEL_CALL(SYS_rt_sigprocmask, SIG_SETMASK, (long)&mask, 0, KERNEL_SIGNAL_SET_SIZE);
}

/* Not the private operations: the kernel's own wake-up at a thread's end is a shared one. */
void kernel_wait(atomic_int *word, int value, uint64_t timeout_ns)
{
    struct timespec timeout = timespec_of(timeout_ns);
    KERNEL_CALL(SYS_futex, (long)word, FUTEX_WAIT, value, (long)&timeout);
}

void kernel_wake(atomic_int *word)
{
    KERNEL_CALL(SYS_futex, (long)word, FUTEX_WAKE, INT_MAX);
}
