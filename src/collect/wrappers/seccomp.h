/* Ends the recording before the program puts itself under a seccomp filter that forbids the
 * collector's system calls, and keeps the collector quiet in the programs that inherit it. */
#pragma once

#include <stdbool.h>

/* With the arguments of prctl(PR_SET_SECCOMP), before the call is made. */
void seccomp_prepare(unsigned long mode, unsigned long filter_address);

/* Whether the caller is under such a filter. Makes no system call. */
bool seccomp_forbids_calls(void);

/* The child of a vfork shares our memory, and must take its state back before it leaves.
 * Returns what to give to seccomp_keep_child() if the child stays after all. */
bool seccomp_forget_child(void);
void seccomp_keep_child(bool was_filtered);

/* For the environment of a program that inherits the filter. */
extern char seccomp_variable[];
