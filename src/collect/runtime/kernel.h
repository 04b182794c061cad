/* System calls that bypass libc: no errno, no cancellation, no other tool's wrappers.
 * They are safe in a signal handler and on the scribe's thread. */
#pragma once

#include "collect/runtime/arch.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/types.h>
#include <time.h>

#define KERNEL_CALL(number, ...) arch_system_call((number), (const long[6]){__VA_ARGS__})

#define NANOSECONDS_PER_SECOND UINT64_C(1000000000)
#define MICROSECONDS_PER_SECOND UINT64_C(1000000)

enum {
    KERNEL_SIGNAL_SET_SIZE = 8,
};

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

/* Returns the mask to give back to kernel_restore_signals(). */
uint64_t kernel_block_signals(void);
void kernel_restore_signals(uint64_t mask);

/* Sleeps while `*word` is `value`; may return early. */
void kernel_wait(atomic_int *word, int value, uint64_t timeout_ns);
void kernel_wake(atomic_int *word);
