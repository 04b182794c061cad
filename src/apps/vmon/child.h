/* Runs the program so that, from outside, vmon can be taken for the program itself. */
#pragma once

#include <glib.h>
#include <sys/types.h>

typedef struct {
    pid_t pid;
    int status; /* As waitpid() gives it. */
} Ending;

/* 0 if the program is there to be run; else sets `error`, and gives the status that a shell would.
 */
int child_check(const char *program, GError **error);

/* Passes signals on until it ends. If it cannot be started, sets `error` and gives the status that
 * a shell would. */
Ending child_run(char **arguments, char **environment, GError **error);

/* Returns the exit status for main, unless the program died of a signal: then we do too. */
int child_imitate_end(int wait_status);
