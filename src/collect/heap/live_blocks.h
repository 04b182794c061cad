/* The blocks that are being followed, and how free() finds one by its address.
 * All of it needs the heap's lock, except where noted. */
#pragma once

#include "collect/heap/live_block.h"

enum {
    LIVE_BLOCKS_FILTER_BITS = 18,
    LIVE_BLOCKS_ALIGNMENT_BITS = 4,
};

/* Charges the account. The block is in no table yet. NULL if memory has run out. */
LiveBlock *live_block_new(uintptr_t address, size_t size, Account *account, HeapAmount amount);
void live_block_free(LiveBlock *block);

/* For a block of the allocator's, which stands for `amount`. It replaces any at its address. */
void live_blocks_add(uintptr_t address, size_t size, Account *account, HeapAmount amount);

/* Has the processor fetch what that will need, while the stack is being walked. Needs no lock. */
void live_blocks_expect(uintptr_t address);

/* Returns its size, or 0 if there is none. */
size_t live_blocks_remove(uintptr_t address);

/* Likewise without the lock, and so without a system call: the block is only put aside. False if
 * the lock is needed after all. */
bool live_blocks_try_to_remove(uintptr_t address, size_t *size);

/* Brings the accounts up to date. Whoever takes the lock to read or change them does this first. */
void live_blocks_settle(void);

/* Likewise for a pass of the writer thread, which may have just caught a temporary. */
void live_blocks_settle_lasting(void);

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

/* In the child of a fork. */
void live_blocks_forget(void);
