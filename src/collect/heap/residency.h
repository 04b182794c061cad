/* Asks the kernel how much of each large block is not in memory. Libraries reserve buffers that
 * they never use, and those must not be taken for what fills the machine. */
#pragma once

#include "collect/heap/live_block.h"

/* These two need the heap's lock. A small block is not watched. */
void residency_watch(LiveBlock *block);
void residency_stop_watching(LiveBlock *block);

/* On the writer thread, without the lock. `time` is as in a WriterPass. */
void residency_look(uint64_t time);

/* In the child of a fork. */
void residency_forget(void);
