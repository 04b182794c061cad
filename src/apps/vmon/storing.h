/* Has the run's names and hot sources stored when it ends: once for a job, by its last rank. */
#pragma once

#include "apps/vmon/job.h"

/* Before the program starts. */
void storing_enter(const Job *job, const char *folder);

/* After it has ended. Waits for cprof, whose failure is a warning. Returns the number of source
 * files that this process has had stored. */
guint storing_leave(const Job *job, const char *folder);

/* "copies of 2 source files", and how to do without them. */
char *storing_describe_sources(guint count);
