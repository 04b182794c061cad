/* Stands in for the running program towards the shell, the terminal and whoever sends signals. */
#pragma once

#include "apps/vmon/signal_probe.h"

typedef struct {
    SignalProbe in_group;

    /* If vmon leads its group, the program would have, and its setpgid() would have changed
     * nothing. These two are then for making up for that. */
    SignalProbe apart;
    int terminal; /* -1 unless it can be handed to the program's group. */

    pid_t program;
    pid_t waker; /* The latest. */
} JobControl;

/* Before the program is started, with all signals blocked. */
JobControl job_control_begin(void);

/* Passes signals on, and stops when the program does. Returns its status as waitpid() gives it. */
int job_control_wait(JobControl *control, pid_t program);

void job_control_end(JobControl *control);
