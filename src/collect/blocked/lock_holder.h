/* Learns where a running thread holds a lock that another waits for. It answers at its next CPU
 * sample at which it does hold it, so a short critical section is not taken for its surroundings.
 */
#pragma once

#include "collect/blocked/watched_thread.h"

/* These two are for the writer thread. */
void lock_holder_ask(const WaitCause *cause);
void lock_holder_collect(CaptureFile *file, WatchedThread *thread, bool stops_asking);

/* In the handler of the sampling signal. */
void lock_holder_answer(const siginfo_t *info, const ucontext_t *context);
