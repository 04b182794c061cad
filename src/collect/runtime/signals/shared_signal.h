/* The signal that interrupts a thread for a sample.
 *
 * It is the one that glibc keeps for making all threads change their user, and is shared with glibc
 * alone. sigaction() refuses it and the mask calls leave it out, so a program can neither take nor
 * block it, and all of the program's own signals are left as they are. */
#pragma once

#include "collect/runtime/collector.h"
#include "collect/runtime/system/kernel.h"

#include <signal.h>

enum {
    SHARED_SIGNAL = __SIGRTMIN + 1,
};

/* From then on the collectors' on_signal hooks run. Harmless after the first call. */
bool shared_signal_install(void);

/* glibc puts its own handler in place when it makes its first thread. That one drops our signals,
 * and gets only its own after this call. Signal-safe. */
void shared_signal_reclaim(void);

/* On a new thread, which may have inherited a mask that was set by a bare system call. */
void shared_signal_begin_thread(void);

/* Events will send it faster than the default rate does. */
void shared_signal_expect_many(void);

/* Has a perf event send it to the calling thread at each overflow. False if that is not safe. */
bool shared_signal_send_for(int descriptor);

/* Before the program sets its limit on pending signals. If that is too low, perf events end for
 * good: the calling thread's at once, and those of the others at their next signal. */
void shared_signal_expect_queue_size(uint64_t size);

/* For the writer thread, in each pass. Returns the time by which it wants another. */
uint64_t shared_signal_watch_queue(const WriterPass *pass);

/* Keeps a perf event's last signal from killing the program that follows. If the exec fails,
 * shared_signal_reclaim() undoes it. */
void shared_signal_prepare_exec(void);

/* For good, in a process that may no longer return from a handler. */
void shared_signal_ignore(void);

/* Gives other threads up to a second to leave the handler. */
void shared_signal_await_handlers(void);

/* Takes the place of a bare rt_sigaction() for this signal. False if that is to be made after all.
 */
bool shared_signal_action(const KernelSignalAction *action, KernelSignalAction *old_action);
