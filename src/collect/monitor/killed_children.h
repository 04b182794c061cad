/* Adds the signal that killed a child to that child's procmon file, which the child could not. */
#pragma once

#include <sys/types.h>

/* Signal-safe. */
void killed_children_note(pid_t child, int signal_number);

/* In the child of a fork. */
void killed_children_forget(void);

/* For the writer thread. */
void killed_children_write(void);
