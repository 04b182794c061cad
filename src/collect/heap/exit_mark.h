/* Notices when the program begins to exit. What only the destructors of globals free, or Python as
 * it shuts down, was held to the end all the same. */
#pragma once

#include <stdbool.h>

/* At the start of a program, and in the child of a fork. */
void exit_mark_prepare(void);
void exit_mark_restart(void);

/* Notices an exit that passes no wrapper. */
void exit_mark_look(void);

/* Before the accounts change. After the exit has begun, it first has the writer thread read them.
 */
void exit_mark_before_change(void);

/* Whether the exit has begun, and the accounts are yet to be read. The writer thread does that
 * between these two. */
bool exit_mark_is_due(void);
void exit_mark_finish(void);
