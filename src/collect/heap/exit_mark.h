/* Notices when the program begins to exit. What only the destructors of globals free, or Python as
 * it shuts down, was held to the end all the same. */
#pragma once

#include <stdbool.h>

/* At the start of a program, and in the child of a fork. */
void exit_mark_prepare(void);
void exit_mark_restart(void);

/* Before the accounts change. After the exit has begun, it first has the writer thread read them.
 */
void exit_mark_before_change(void);

/* On the writer thread, which reads the accounts between these two. */
bool exit_mark_is_due(void);
void exit_mark_finish(void);
