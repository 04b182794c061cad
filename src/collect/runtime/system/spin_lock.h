/* A lock that a signal handler may take: whoever holds it has all signals blocked. */
#pragma once

#include "collect/runtime/system/kernel.h"

typedef struct {
    atomic_flag is_held;
    uint64_t mask;
} SpinLock;

static inline void spin_lock(SpinLock *lock)
{
    uint64_t mask = kernel_block_signals();
    while (atomic_flag_test_and_set(&lock->is_held))
        KERNEL_CALL(SYS_sched_yield, 0);
    lock->mask = mask;
}

static inline void spin_unlock(SpinLock *lock)
{
    uint64_t mask = lock->mask;
    atomic_flag_clear(&lock->is_held);
    kernel_restore_signals(mask);
}

/* In the child of a fork, where its holder does not exist. */
static inline void spin_lock_reset(SpinLock *lock)
{
    atomic_flag_clear(&lock->is_held);
}
