/* The blocks that are being followed, and how free() finds one by its address.
 * All of it needs the heap's lock, except where noted. */
#pragma once

#include "collect/heap/live_block.h"

enum {
    LIVE_BLOCKS_FILTER_BITS = 18,
    LIVE_BLOCKS_ALIGNMENT_BITS = 4,
};

/* Charges the account. The block is in no table yet. NULL if memory has run out. */
LiveBlock *live_block_new(uintptr_t address, size_t size, Account *account, HeapAmount amount,
                          uint64_t boot_ns);
void live_block_free(LiveBlock *block);

/* False if memory has run out. */
bool live_blocks_insert(LiveBlock *block);

/* NULL if there is none. */
LiveBlock *live_blocks_remove(uintptr_t address);

/* The bits of the blocks that are in the table. */
extern __attribute__((
    visibility("hidden"))) _Atomic uint64_t live_blocks_filter[(1 << LIVE_BLOCKS_FILTER_BITS) / 64];

/* Neighbours stay neighbours, so a program that frees nearby blocks reads one line of the filter.
 */
static inline size_t live_blocks_bit_of(uintptr_t address)
{
    uintptr_t unit = address >> LIVE_BLOCKS_ALIGNMENT_BITS;
    return (unit ^ unit >> LIVE_BLOCKS_FILTER_BITS) % (1 << LIVE_BLOCKS_FILTER_BITS);
}

/* All that most frees cost. Needs no lock. */
static inline bool live_blocks_may_hold(const void *address)
{
    size_t bit = live_blocks_bit_of((uintptr_t)address);
    uint64_t word = atomic_load_explicit(&live_blocks_filter[bit / 64], memory_order_relaxed);
    return __builtin_expect((word >> bit % 64 & 1) != 0, 0);
}

/* After that has given true. Needs no lock, and gives false when it cannot tell. */
bool live_blocks_surely_lack(uintptr_t address);

/* In the child of a fork. */
void live_blocks_forget(void);
