/* Adds the signal that killed the program to its procmon file, which the program could not. */
#pragma once

#include <sys/types.h>

/* Does nothing if the process was not recorded. */
void fatal_signal_note(const char *folder, pid_t pid, int signal_number);
