#include "collect/heap/live_blocks.h"

#include "collect/heap/lock.h"
#include "collect/heap/record_pool.h"
#include "collect/heap/residency.h"

#include <string.h>
#include <sys/mman.h>

typedef _Atomic(LiveBlock *) Link;

#define BUCKETS_SIZE (BUCKET_COUNT * sizeof(Link))

enum {
    /* Fewer than the filter has bits, since each page of them costs a fault. */
    BUCKET_COUNT = 16 * 1024,

    /* Without the lock, links may lead round in a circle. */
    LONGEST_UNLOCKED_SEARCH = 64,
};

_Atomic uint64_t live_blocks_filter[(1 << LIVE_BLOCKS_FILTER_BITS) / 64];

static RecordPool blocks = {sizeof(LiveBlock)};
static _Atomic(Link *) buckets;

LiveBlock *live_block_new(uintptr_t address, size_t size, Account *account, HeapAmount amount,
                          uint64_t boot_ns)
{
    LiveBlock *block = record_pool_take(&blocks);
    if (block == NULL)
        return NULL;

    *block = (LiveBlock){.address = address, .size = size, .account = account, .amount = amount};
    account_add(account, amount, boot_ns);
    residency_watch(block);
    return block;
}

void live_block_free(LiveBlock *block)
{
    HeapAmount held = block->amount;
    residency_stop_watching(block);
    account_add(block->account, (HeapAmount){-held.blocks, -held.bytes, -held.untouched_bytes}, 0);
    record_pool_release(&blocks, block);
}

static Link *bucket_of(uintptr_t address)
{
    return &buckets[live_blocks_bit_of(address) % BUCKET_COUNT];
}

static void update_filter(uintptr_t address)
{
    size_t bit = live_blocks_bit_of(address);
    const LiveBlock *user = *bucket_of(address);
    while (user != NULL && live_blocks_bit_of(user->address) != bit)
        user = user->next_in_bucket;

    _Atomic uint64_t *word = &live_blocks_filter[bit / 64];
    uint64_t mask = UINT64_C(1) << bit % 64;
    uint64_t others = atomic_load_explicit(word, memory_order_relaxed) & ~mask;
    atomic_store_explicit(word, user != NULL ? others | mask : others, memory_order_relaxed);
}

bool live_blocks_insert(LiveBlock *block)
{
    if (buckets == NULL)
        buckets = kernel_reserve(BUCKETS_SIZE);
    if (buckets == NULL)
        return false;

    Link *bucket = bucket_of(block->address);
    block->next_in_bucket = *bucket;
    *bucket = block;
    update_filter(block->address);
    return true;
}

LiveBlock *live_blocks_remove(uintptr_t address)
{
    if (!live_blocks_may_hold((const void *)address))
        return NULL;

    Link *link = bucket_of(address);
    while (*link != NULL && (*link)->address != address)
        link = &(*link)->next_in_bucket;

    LiveBlock *block = *link;
    if (block != NULL) {
        *link = block->next_in_bucket;
        update_filter(address);
    }
    return block;
}

bool live_blocks_surely_lack(uintptr_t address)
{
    int turn = heap_lock_turn;
    const LiveBlock *block = buckets != NULL ? *bucket_of(address) : NULL;

    for (int steps = 0; block != NULL; steps++) {
        if (block->address == address || steps == LONGEST_UNLOCKED_SEARCH)
            return false;
        block = block->next_in_bucket;
    }
    return turn % 2 == 0 && turn == heap_lock_turn;
}

void live_blocks_forget(void)
{
    if (buckets != NULL) {
        KERNEL_CALL(SYS_madvise, (long)buckets, BUCKETS_SIZE, MADV_DONTNEED);
        memset((void *)live_blocks_filter, 0, sizeof live_blocks_filter);
    }
    record_pool_abandon(&blocks);
}
