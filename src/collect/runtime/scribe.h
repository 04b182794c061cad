/* The scribe is the one extra thread, and does all of the collectors' file work.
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

/* Does one round's work, and returns the microseconds until the next is due. */
typedef uint64_t (*ScribeWork)(Round *round);

/* Forgets the thread of the parent process, which a fork does not copy. */
void scribe_init(ScribeWork work);

/* Returns after the first round. False if the thread cannot be made. */
bool scribe_start(void);

/* Has one last round done, and returns when the thread is gone. False if it was not running. */
bool scribe_stop(const Round *last_round);

/* Asks for a round soon. Signal-safe. */
void scribe_wake(void);

/* Returns after a round that began after the call, or at once without a scribe. Signal-safe. */
void scribe_await_round(void);
