/* Remembers the unwinding rules of the addresses that one thread's walks have passed.
 *
 * A walk mostly finds the processor's caches cold, and each step would wait for memory in turn. So
 * rows lie in the order in which they were first needed, each knows the one that followed it last
 * time, and those of the last walk are fetched all at once. */
#pragma once

#include "collect/runtime/modules/code_address.h"
#include "collect/runtime/system/arch.h"

enum {
    ROW_CACHE_CAPACITY = 4096,
    ROW_CACHE_BUCKET_BITS = 11,
    ROW_CACHE_RECENT_COUNT = 64,
};

/* 0 stands for none. */
typedef uint16_t RowIndex;

/* A row of the usual shape: CFA = register + offset, with registers saved near the CFA. */
typedef struct {
    uintptr_t address;
    CodeAddress code;
    RowIndex next_in_bucket;
    RowIndex successor;
    int32_t cfa_offset;
    uint8_t cfa_register;
    uint8_t return_register;
    uint8_t saved_count;
    bool is_outermost;
    uint8_t saved_registers[ARCH_CALLEE_SAVED_COUNT];
    int16_t saved_offsets[ARCH_CALLEE_SAVED_COUNT];
} CachedRow;

/* All zeros is an empty cache. Its pages are touched only as it fills. */
typedef struct {
    uint32_t generation;
    RowIndex last_added;
    RowIndex last_used;
    uint32_t use_count; /* In this walk. */
    RowIndex recent[ROW_CACHE_RECENT_COUNT];
    RowIndex buckets[1 << ROW_CACHE_BUCKET_BITS];
    CachedRow rows[ROW_CACHE_CAPACITY];
} RowCache;

void row_cache_begin_walk(RowCache *cache);

static inline const CachedRow *row_cache_use(RowCache *cache, RowIndex index)
{
    cache->last_used = index;
    cache->recent[cache->use_count++ % ROW_CACHE_RECENT_COUNT] = index;
    return &cache->rows[index];
}

/* The slow half of row_cache_find(). */
const CachedRow *row_cache_search(RowCache *cache, uintptr_t address, uint32_t generation);

/* NULL if there is none. Another `generation` than last time empties the cache. */
static inline const CachedRow *row_cache_find(RowCache *cache, uintptr_t address,
                                              uint32_t generation)
{
    RowIndex guess = cache->rows[cache->last_used].successor;
    if (cache->generation != generation || guess == 0 || cache->rows[guess].address != address)
        return row_cache_search(cache, address, generation);
    return row_cache_use(cache, guess);
}

/* After it was not found. A cache that is full starts again. */
void row_cache_add(RowCache *cache, const CachedRow *row);
