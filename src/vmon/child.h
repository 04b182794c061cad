/* Runs the program so that, from outside, vmon can be taken for the program itself. */
#pragma once

#include <glib.h>

/* 0 if the program is there to be run; else sets `error`, and gives the status that a shell would.
 */
int child_check(const char *program, GError **error);

/* Passes signals on until it ends, and returns its status as waitpid() gives it. If it cannot be
 * started, sets `error` and returns what a shell would. */
int child_run(char **arguments, char **environment, GError **error);

/* Returns the exit status for main, unless the program died of a signal: then we do too. */
int child_imitate_end(int wait_status);
