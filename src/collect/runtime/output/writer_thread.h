/* The writer thread is the one extra thread, and does all of the collectors' file work.
 *
 * It is made by clone(), behind libc's back, for two reasons:
 * - libc goes on taking the process for single-threaded, so malloc, stdio and shared_ptr keep
 *   their fast paths, and the process ends when its own last thread does;
 * - it has its own table of descriptors, which the program can neither see nor close, and its own
 *   root folder, which a chroot does not change.
 *
 * The price is that it has no thread-local storage. Code that runs on it must not touch errno,
 * and so may use kernel.h and pure functions such as memcpy, but nothing else of libc. */
#pragma once

#include "collect/runtime/collector.h"

/* Does one pass's work, and returns the microseconds until the next is due. */
typedef uint64_t (*WriterThreadWork)(WriterPass *pass);

/* Forgets the thread of the parent process, which a fork does not copy. */
void writer_thread_init(WriterThreadWork work);

/* Returns after the first pass. False if the thread cannot be made. */
bool writer_thread_start(void);

/* Has one last pass done, and returns when the thread is gone. False if it was not running. */
bool writer_thread_stop(const WriterPass *last_pass);

/* Whether a thread that sleeps on that futex is waiting for the writer thread. */
bool writer_thread_owns_futex(uintptr_t futex);

/* Asks for a pass soon. Signal-safe. */
void writer_thread_wake(void);

/* Returns after a pass that began after the call, or at once without a writer thread. Signal-safe.
 */
void writer_thread_await_pass(void);
