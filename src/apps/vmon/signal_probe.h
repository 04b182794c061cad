/* Tells whether a signal was sent to vmon alone, or to its whole process group or job. In the
 * second case the program has it already, and a second SIGTERM often means "skip the checkpoint".
 * The kernel does not say, so an idle process stands beside us to be asked. */
#pragma once

#include <glib.h>
#include <sys/types.h>

typedef struct {
    pid_t pid;
    int socket;
} SignalProbe;

#define NO_SIGNAL_PROBE ((SignalProbe){-1, -1})

/* The signals in question must be blocked. */
SignalProbe signal_probe_start(void);
void signal_probe_stop(SignalProbe *probe);

gboolean signal_probe_also_got(const SignalProbe *probe, int signal_number);
