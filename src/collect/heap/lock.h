/* The one lock over the heap profile's tables. Whoever holds it has all signals blocked, and makes
 * no call that could wait. */
#pragma once

#include "collect/runtime/system/kernel.h"

enum {
    HEAP_LOCK_SPINS = 200,
    HEAP_LOCK_FIRST_NAP_NS = 20000,
    HEAP_LOCK_LONGEST_NAP_NS = 2000000,
};

/* Odd while the lock is held. A reader without the lock sees by it whether anything has changed. */
extern __attribute__((visibility("hidden"))) atomic_int heap_lock_turn;

/* False if it stays held for more than a moment. */
static inline bool heap_try_lock(void)
{
    for (unsigned tries = 0; tries < HEAP_LOCK_SPINS; tries++) {
        int turn = atomic_load_explicit(&heap_lock_turn, memory_order_relaxed);
        if (turn % 2 == 0 && atomic_compare_exchange_weak(&heap_lock_turn, &turn, turn | 1))
            return true;
    }
    return false;
}

static inline void heap_lock(void)
{
    /* The holder has lost its CPU. Yielding would not help one of lower real-time priority. */
    for (uint64_t nap_ns = HEAP_LOCK_FIRST_NAP_NS; !heap_try_lock();) {
        kernel_wait(&heap_lock_turn, heap_lock_turn | 1, nap_ns);
        if (nap_ns < HEAP_LOCK_LONGEST_NAP_NS)
            nap_ns *= 2;
    }
}

static inline void heap_unlock(void)
{
    atomic_fetch_add_explicit(&heap_lock_turn, 1, memory_order_release);
}
