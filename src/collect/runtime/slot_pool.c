#include "collect/runtime/slot_pool.h"

#include "collect/runtime/kernel.h"

Slot *slot_pool_first(SlotPool *pool)
{
    return atomic_load(&pool->first);
}

Slot *slot_pool_reuse(SlotPool *pool)
{
    for (Slot *slot = slot_pool_first(pool); slot != NULL; slot = slot->next) {
        if (!atomic_load(&slot->in_use) && !atomic_exchange(&slot->in_use, true))
            return slot;
    }
    return NULL;
}

Slot *slot_pool_take(SlotPool *pool)
{
    Slot *slot = slot_pool_reuse(pool);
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
