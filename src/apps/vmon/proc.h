/* Reads other processes' files in /proc. */
#pragma once

#include "format/format.h"

#include <glib.h>
#include <sys/types.h>

/* Empty if the process is gone or the file is closed to us. `size` may be NULL. */
char *proc_read(pid_t pid, const char *name, gsize *size);

/* The same, for a file of texts that each end with a NUL. */
GStrv proc_read_list(pid_t pid, const char *name);

/* The entries of a folder that are numbers, as pid_t: processes, or a process's threads. */
GArray *proc_list_numbers(const char *path);

/* Of our own. It is closefrom(), which glibc has only since 2.34. */
void proc_close_descriptors_from(int lowest);

/* Sets its host to ours, as the collector spells that. */
void proc_name_host(CaptureHeader *process);
