#include "collect/heap/live_blocks.h"

#include "collect/heap/exit_mark.h"
#include "collect/heap/intervals.h"
#include "collect/heap/lock.h"
#include "collect/heap/record_pool.h"
#include "collect/heap/residency.h"

typedef _Atomic(LiveBlock *) Link;

enum {
    /* Neighbours share a page of buckets, since each such page costs a fault. */
    FILTER_BITS_PER_BUCKET = 16,
    BUCKET_COUNT = (1 << LIVE_BLOCKS_FILTER_BITS) / FILTER_BITS_PER_BUCKET,

    /* Without the lock, links may lead round in a circle. */
    LONGEST_UNLOCKED_SEARCH = 64,

    /* In the address of a block that has been put aside, or is not in use. */
    IS_FREED = 1,
};

LARGE_VARIABLE _Atomic uint64_t live_blocks_filter[(1 << LIVE_BLOCKS_FILTER_BITS) / 64];

static RecordPool blocks = {sizeof(LiveBlock)};
static _Atomic(Link *) buckets;

/* The last of those that are put aside. They are still in their buckets. */
static Link last_freed;

/* These wait until it is on record what was held when the exit began. */
static Link last_freed_in_exit;

/* If a temporary's sample had its whole weight at once, peaks would be found just where one is
 * live, and be too high. So the newest block counts only for itself until something else happens.
 */
static struct {
    LiveBlock *block;
    HeapAmount withheld;
    bool was_seen_by_writer;
} newest;

LiveBlock *live_block_new(uintptr_t address, size_t size, Account *account, HeapAmount amount)
{
    LiveBlock *block = record_pool_take(&blocks);
    if (block == NULL)
        return NULL;

    *block = (LiveBlock){.address = address, .size = size, .account = account, .amount = amount};
    account_add(account, amount);
    residency_watch(block);
    return block;
}

void live_block_free(LiveBlock *block)
{
    HeapAmount held = block->amount;
    residency_stop_watching(block);
    account_add(block->account, (HeapAmount){-held.blocks, -held.bytes, -held.untouched_bytes});
    block->address = IS_FREED;
    record_pool_release(&blocks, block);
}

static uintptr_t address_of(const LiveBlock *block)
{
    return block->address & ~(uintptr_t)IS_FREED;
}

static Link *bucket_of(uintptr_t address)
{
    return &buckets[live_blocks_bit_of(address) / FILTER_BITS_PER_BUCKET];
}

/* Needs no lock. */
static LiveBlock *first_in_bucket(uintptr_t address)
{
    Link *all = buckets;
    return all != NULL ? all[live_blocks_bit_of(address) / FILTER_BITS_PER_BUCKET] : NULL;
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

static void give_newest_its_weight(void)
{
    LiveBlock *block = newest.block;
    if (block == NULL)
        return;

    newest.block = NULL;
    block->amount.blocks += newest.withheld.blocks;
    block->amount.bytes += newest.withheld.bytes;
    account_add(block->account, newest.withheld);
    intervals_note_live(stream_of(block->size), newest.withheld.bytes);
}

/* NULL if it is in no bucket: a signal handler has forked while the block was being put aside. */
static Link *find_link(const LiveBlock *block)
{
    Link *link = buckets != NULL ? bucket_of(address_of(block)) : NULL;
    while (link != NULL && *link != block)
        link = *link != NULL ? &(*link)->next_in_bucket : NULL;
    return link;
}

static void remove_block(LiveBlock *block)
{
    Link *link = find_link(block);
    if (link == NULL)
        return;

    if (newest.block == block)
        newest.block = NULL;
    give_newest_its_weight();

    atomic_store_explicit(link, block->next_in_bucket, memory_order_release);
    update_filter(address_of(block));
    intervals_note_live(stream_of(block->size), -block->amount.bytes);
    live_block_free(block);
}

/* In the order in which they were freed. */
static void remove_all(Link *last)
{
    LiveBlock *first = NULL;
    for (LiveBlock *next = *last != NULL ? atomic_exchange(last, NULL) : NULL; next != NULL;) {
        LiveBlock *block = next;
        next = block->next_freed;
        block->next_freed = first;
        first = block;
    }

    while (first != NULL) {
        LiveBlock *block = first;
        first = block->next_freed;
        remove_block(block);
    }
}

static void remove_freed(void)
{
    remove_all(&last_freed);
    if (!exit_mark_is_due())
        remove_all(&last_freed_in_exit);
}

void live_blocks_settle(void)
{
    remove_freed();
    give_newest_its_weight();
}

void live_blocks_settle_lasting(void)
{
    remove_freed();
    if (newest.was_seen_by_writer)
        give_newest_its_weight();
    newest.was_seen_by_writer = true;
}

static void put_aside(LiveBlock *block)
{
    Link *last = exit_mark_is_due() ? &last_freed_in_exit : &last_freed;
    block->next_freed = *last;
    while (!atomic_compare_exchange_weak(last, &block->next_freed, block))
        continue;
}

/* Only one of those who free a block, or find that it has been replaced, gets it. */
static bool claim(LiveBlock *block, uintptr_t address)
{
    return block->address == address &&
           atomic_compare_exchange_strong(&block->address, &address, address | IS_FREED);
}

size_t live_blocks_remove(uintptr_t address)
{
    remove_freed();

    LiveBlock *block = first_in_bucket(address);
    while (block != NULL && !claim(block, address))
        block = block->next_in_bucket;
    if (block == NULL)
        return 0;

    size_t size = block->size;
    remove_block(block);
    return size;
}

bool live_blocks_try_to_remove(uintptr_t address, size_t *size)
{
    int turn = heap_lock_turn;
    LiveBlock *block = first_in_bucket(address);

    *size = 0;
    for (int steps = 0; block != NULL; steps++, block = block->next_in_bucket) {
        if (claim(block, address)) {
            *size = block->size;
            put_aside(block);
            return true;
        }

        /* An address that the allocator keeps handing out had better leave the filter. */
        if (address_of(block) == address || steps == LONGEST_UNLOCKED_SEARCH)
            return false;
    }
    return turn % 2 == 0 && turn == heap_lock_turn;
}

void live_blocks_expect(uintptr_t address)
{
    __builtin_prefetch(last_freed);
    __builtin_prefetch(&live_blocks_filter[live_blocks_bit_of(address) / 64]);
    if (buckets != NULL)
        __builtin_prefetch(bucket_of(address));
}

void live_blocks_add(uintptr_t address, size_t size, Account *account, HeapAmount amount)
{
    if (buckets == NULL)
        buckets = record_memory_take(BUCKET_COUNT * sizeof(Link));
    if (buckets == NULL)
        return;

    /* What was there has been given back in a way that no wrapper sees. */
    live_blocks_remove(address);
    give_newest_its_weight();

    bool stands_for_more = amount.bytes > (int64_t)size;
    HeapAmount at_first = stands_for_more ? (HeapAmount){1, (int64_t)size} : amount;
    LiveBlock *block = live_block_new(address, size, account, at_first);
    if (block == NULL)
        return;

    Link *bucket = bucket_of(address);
    atomic_store_explicit(&block->next_in_bucket, *bucket, memory_order_relaxed);
    atomic_store_explicit(bucket, block, memory_order_release);
    update_filter(address);
    intervals_note_live(stream_of(size), at_first.bytes);

    newest.block = stands_for_more ? block : NULL;
    newest.was_seen_by_writer = false;
    newest.withheld = (HeapAmount){amount.blocks - 1, amount.bytes - (int64_t)size};
}

/* The filter keeps the parent's bits. They cost less as false alarms than its pages would to clear.
 */
void live_blocks_forget(void)
{
    buckets = NULL;
    last_freed = NULL;
    last_freed_in_exit = NULL;
    newest.block = NULL;
    record_pool_abandon(&blocks);
}
