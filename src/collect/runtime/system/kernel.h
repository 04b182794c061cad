/* System calls that bypass libc: no errno, no cancellation, no other tool's wrappers.
 * They are safe in a signal handler and on the writer thread's thread. */
#pragma once

#include "collect/runtime/system/arch.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/types.h>
#include <time.h>

/* Set for good when a seccomp filter would punish our calls. They then fail without being made. */
extern __attribute__((visibility("hidden"))) atomic_bool kernel_calls_are_forbidden;

#define KERNEL_CALL(number, ...)                                                                   \
    (kernel_calls_are_forbidden ? -ENOSYS : KERNEL_CALL_FOR_PROGRAM(number, __VA_ARGS__))

/* For a wrapper to make the call that the program has asked for. */
#define KERNEL_CALL_FOR_PROGRAM(number, ...)                                                       \
    arch_system_call((number), (const long[6]){__VA_ARGS__})

/* Turns the result of such a call into libc's: -1 for an error, with errno set. */
static inline long kernel_result_as_libc(long result)
{
    enum {
        HIGHEST_ERROR_NUMBER = 4095
    };
    if (result >= 0 || result < -HIGHEST_ERROR_NUMBER)
        return result;
    errno = (int)-result;
    return -1;
}

/* For static variables of a kilobyte or more. It keeps the small ones together on a few pages, and
 * each page that is touched costs every process some microseconds. */
#define LARGE_VARIABLE __attribute__((section(".bss.large")))

#define NANOSECONDS_PER_SECOND UINT64_C(1000000000)
#define MICROSECONDS_PER_SECOND UINT64_C(1000000)

enum {
    KERNEL_SIGNAL_SET_SIZE = 8,
};

typedef void (*KernelSignalHandler)(int number, siginfo_t *info, void *context);

/* The kernel's own struct sigaction. */
typedef struct {
    KernelSignalHandler handler;
    unsigned long flags;
    void (*restorer)(void);
    uint64_t mask;
} KernelSignalAction;

static inline uint64_t nanoseconds_of(struct timespec time)
{
    return (uint64_t)time.tv_sec * NANOSECONDS_PER_SECOND + (uint64_t)time.tv_nsec;
}

static inline uint64_t microseconds_of(struct timeval time)
{
    return (uint64_t)time.tv_sec * MICROSECONDS_PER_SECOND + (uint64_t)time.tv_usec;
}

static inline struct timespec timespec_of(uint64_t nanoseconds)
{
    return (struct timespec){.tv_sec = (time_t)(nanoseconds / NANOSECONDS_PER_SECOND),
                             .tv_nsec = (long)(nanoseconds % NANOSECONDS_PER_SECOND)};
}

pid_t kernel_pid(void);
pid_t kernel_tid(void);
uint64_t kernel_clock_ns(clockid_t clock);

/* The soft limit, or UINT64_MAX. */
uint64_t kernel_limit(int resource);

/* These return a negated error number on failure. Descriptors close on exec. */
int kernel_open(const char *path, int flags);
long kernel_read_at(int descriptor, void *bytes, size_t size, off_t offset);
long kernel_write_all(int descriptor, const void *bytes, size_t size);
void kernel_close(int descriptor);

/* These leave a NUL-terminated text, empty on failure, and return its length. */
size_t kernel_read_text(int descriptor, char *text, size_t capacity);
size_t kernel_read_file(const char *path, char *text, size_t capacity);
size_t kernel_read_link(const char *path, char *text, size_t capacity);
size_t kernel_read_descriptor_path(int descriptor, char *text, size_t capacity);

/* Zeroed pages that cost nothing until they are touched, or NULL. */
void *kernel_reserve(size_t size);

/* What kernel_reserve() has given out. */
bool kernel_is_reserved(uintptr_t address);
size_t kernel_reserved_bytes(void);

/* The program has had all future mappings locked into memory. Ours are to stay out of that. */
void kernel_keep_reservations_unlocked(void);

/* Returns the mask to give back to kernel_restore_signals(). */
uint64_t kernel_block_signals(void);
void kernel_restore_signals(uint64_t mask);

/* Sleeps while `*word` is `value`; may return early. */
void kernel_wait(atomic_int *word, int value, uint64_t timeout_ns);
void kernel_wake(atomic_int *word);
