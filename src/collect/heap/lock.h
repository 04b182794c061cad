/* The one lock over the heap profile's tables. Whoever holds it has all signals blocked, and makes
 * no call that could wait. */
#pragma once

#include "collect/runtime/system/kernel.h"

enum {
    HEAP_LOCK_SPINS = 200,
    HEAP_LOCK_NAP_NS = 20000,
};

/* Odd while the lock is held. A reader without the lock sees by it whether anything has changed. */
extern __attribute__((visibility("hidden"))) atomic_int heap_lock_turn;

static inline void heap_lock(void)
{
    for (unsigned tries = 0;; tries++) {
        int turn = atomic_load_explicit(&heap_lock_turn, memory_order_relaxed);
        if (turn % 2 == 0 && atomic_compare_exchange_weak(&heap_lock_turn, &turn, turn | 1))
            return;

        /* Yielding would not let a holder of lower real-time priority run. */
        if (tries >= HEAP_LOCK_SPINS)
            kernel_wait(&heap_lock_turn, turn | 1, HEAP_LOCK_NAP_NS);
    }
}

static inline void heap_unlock(void)
{
    atomic_fetch_add_explicit(&heap_lock_turn, 1, memory_order_release);
}
