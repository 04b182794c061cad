/* Blocks of per-thread state that are reused, never freed, and visible to the scribe. Lock-free.
 * Memory so follows the most threads alive at once, not the number ever started. */
#pragma once

#include <stdatomic.h>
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

/* Likewise, but NULL if a new block would be needed. */
Slot *slot_pool_reuse(SlotPool *pool);

void slot_release(Slot *slot);

/* Walks every block, in use or not. */
Slot *slot_pool_first(SlotPool *pool);
