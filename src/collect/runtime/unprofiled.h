/* Remembers children that were started without the collector, so that the profile can say so.
 * Signal-safe, and usable from the child of a vfork. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    UNPROFILED_NAME_SIZE = 256,
};

/* Does nothing if `environment` passes the collector on. */
void unprofiled_check(const char *program, char *const environment[]);

/* For the writer thread. False when there are no more. */
bool unprofiled_take(char name[UNPROFILED_NAME_SIZE]);

void unprofiled_forget(void);
