#include "collect/stack/unwind/row_cache.h"

#include "collect/runtime/system/hash.h"

#include <string.h>

static RowIndex *bucket_of(RowCache *cache, uintptr_t address)
{
    return &cache->buckets[hash_to_bits(address, ROW_CACHE_BUCKET_BITS)];
}

static void clear(RowCache *cache)
{
    if (cache->last_added != 0)
        memset(cache->buckets, 0, sizeof cache->buckets);
    cache->last_added = 0;
    cache->last_used = 0;
    cache->rows[0].successor = 0;
}

void row_cache_begin_walk(RowCache *cache)
{
    for (uint32_t i = 0; i < cache->use_count && i < ROW_CACHE_RECENT_COUNT; i++) {
        const CachedRow *row = &cache->rows[cache->recent[i]];
        __builtin_prefetch(row);
        __builtin_prefetch((const char *)(row + 1) - 1);
    }
    cache->use_count = 0;
    cache->last_used = 0;
}

static const CachedRow *use_as_successor(RowCache *cache, RowIndex index)
{
    cache->rows[cache->last_used].successor = index;
    return row_cache_use(cache, index);
}

const CachedRow *row_cache_search(RowCache *cache, uintptr_t address, uint32_t generation)
{
    if (cache->generation != generation) {
        clear(cache);
        cache->generation = generation;
    }

    RowIndex index = *bucket_of(cache, address);
    while (index != 0 && cache->rows[index].address != address)
        index = cache->rows[index].next_in_bucket;
    return index != 0 ? use_as_successor(cache, index) : NULL;
}

void row_cache_add(RowCache *cache, const CachedRow *row)
{
    if (cache->last_added == ROW_CACHE_CAPACITY - 1)
        clear(cache);

    RowIndex *bucket = bucket_of(cache, row->address);
    RowIndex index = ++cache->last_added;
    cache->rows[index] = *row;
    cache->rows[index].next_in_bucket = *bucket;
    cache->rows[index].successor = 0;
    *bucket = index;
    use_as_successor(cache, index);
}
