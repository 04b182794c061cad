/* Lets the sampler and the program both use SIGURG, and keeps it from being blocked.
 * SIGURG is ignored by default, so one that outlives our handler cannot kill the program. */
#pragma once

#include <signal.h>
#include <stdbool.h>

enum {
    SHARED_SIGNAL = SIGURG,
};

/* From then on the collectors' on_signal hooks run. Harmless after the first call. */
bool shared_signal_install(void);

/* Has a perf event send it to the calling thread at each overflow. */
void shared_signal_send_for(int descriptor);
bool shared_signal_is_from_event(const siginfo_t *info);

/* A thread's mask is inherited, and so is the program's belief that it has blocked the signal. */
bool shared_signal_seems_blocked(void);
void shared_signal_begin_thread(bool seems_blocked);

/* These take the place of sigaction() and pthread_sigmask() for the program. */
int shared_signal_action(int number, const struct sigaction *action, struct sigaction *old_action);
int shared_signal_mask(int how, const sigset_t *set, sigset_t *old_set);
