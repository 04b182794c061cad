/* Tells whether a signal was sent to vmon alone, or to its whole process group or job. In the
 * second case the program has it already, and a second SIGTERM often means "skip the checkpoint".
 * The kernel does not say, so an idle process stands beside us to be asked. */
#pragma once

#include <glib.h>
#include <sys/types.h>

typedef struct {
    pid_t pid;
    int socket;
} Witness;

#define NO_WITNESS ((Witness){-1, -1})

/* The signals in question must be blocked. */
Witness witness_start(void);
void witness_stop(Witness *witness);

gboolean witness_also_got(const Witness *witness, int signal_number);
