#include "collect/runtime/system/slot_pool.h"

#include "collect/runtime/system/kernel.h"

#include <sys/resource.h>

enum {
    PARTS_OF_ADDRESS_SPACE = 16, /* Of which the collector may take one. */
};

Slot *slot_pool_first(SlotPool *pool)
{
    return atomic_load(&pool->first);
}

static Slot *reuse(SlotPool *pool)
{
    for (Slot *slot = slot_pool_first(pool); slot != NULL; slot = slot->next) {
        if (!atomic_load(&slot->in_use) && !atomic_exchange(&slot->in_use, true))
            return slot;
    }
    return NULL;
}

Slot *slot_pool_take(SlotPool *pool)
{
    Slot *slot = reuse(pool);
    if (slot != NULL)
        return slot;

    slot = kernel_reserve(pool->block_size);
    if (slot == NULL)
        return NULL;

    atomic_store(&slot->in_use, true);
    slot->next = slot_pool_first(pool);
    while (!atomic_compare_exchange_weak(&pool->first, &slot->next, slot))
        continue;
    return slot;
}

void slot_release(Slot *slot)
{
    atomic_store(&slot->in_use, false);
}

static uint64_t address_space_limit(void)
{
    uint64_t all = kernel_limit(RLIMIT_AS);
    uint64_t data = kernel_limit(RLIMIT_DATA);
    return all < data ? all : data;
}

Slot *slot_pool_take_within_limits(SlotPool *pool)
{
    Slot *slot = reuse(pool);
    if (slot != NULL)
        return slot;

    bool may_grow =
        slot_pool_first(pool) == NULL || kernel_reserved_bytes() + pool->block_size <=
                                             address_space_limit() / PARTS_OF_ADDRESS_SPACE;
    return may_grow ? slot_pool_take(pool) : NULL;
}

bool slot_pool_space_is_limited(void)
{
    return address_space_limit() != UINT64_MAX;
}
