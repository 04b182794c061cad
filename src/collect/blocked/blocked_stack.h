/* Walks the stack of a blocked thread, knowing only its stack pointer and program counter.
 * The thread may wake meanwhile, so the caller must check that it has not. For the writer thread,
 * with the modules pinned. */
#pragma once

#include "collect/blocked/watched_thread.h"

/* Fills in the link and the frames of the thread's wait, from its call. */
void blocked_stack_walk(WatchedThread *thread);
