/* Tells from a thread's system call what it waits for. For the writer thread, with the modules
 * pinned. */
#pragma once

#include "collect/blocked/watched_thread.h"

void wait_cause_find(const Task *task, const SystemCall *call, WaitCause *cause);
