/* Says what one of the program's descriptors is: a file, a pipe or a socket, and which. For the
 * writer thread, which has descriptors of its own. */
#pragma once

#include "collect/blocked/watched_thread.h"

/* Leaves the cause alone if the descriptor has been closed. */
void descriptor_describe(const Task *task, int descriptor, WaitCause *cause);
