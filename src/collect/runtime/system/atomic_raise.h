/* Keeps the highest of the values that several threads offer. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

static inline void atomic_raise(_Atomic int64_t *highest, int64_t value)
{
    int64_t seen = *highest;
    while (value > seen && !atomic_compare_exchange_weak(highest, &seen, value))
        continue;
}
