/* Blocks of per-thread state that are reused, never freed, and visible to the writer thread.
 * Lock-free. Memory so follows the most threads alive at once, not the number ever started. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* The first member of each block. */
typedef struct Slot {
    struct Slot *next;
    atomic_bool in_use;
} Slot;

typedef struct {
    _Atomic(Slot *) first;
    size_t block_size;
} SlotPool;

/* A new block is all zeros; a reused one is as it was left. NULL if memory has run out. */
Slot *slot_pool_take(SlotPool *pool);

/* Likewise, but under a limit on the address space the collector takes only a small part of it.
 * A pool's first block is always made. */
Slot *slot_pool_take_within_limits(SlotPool *pool);

bool slot_pool_space_is_limited(void);

void slot_release(Slot *slot);

/* Walks every block, in use or not. */
Slot *slot_pool_first(SlotPool *pool);
