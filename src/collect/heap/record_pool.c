#include "collect/heap/record_pool.h"

#include "collect/runtime/system/kernel.h"

enum {
    SMALLEST_RESERVATION = 64 * 1024,
};

static bool grow(RecordPool *pool)
{
    size_t size = pool->reserved_size > 0 ? pool->reserved_size : SMALLEST_RESERVATION;
    char *memory = kernel_reserve(size);
    if (memory == NULL)
        return false;

    pool->unused = memory;
    pool->unused_size = size;
    pool->reserved_size += size;
    return true;
}

void *record_pool_take(RecordPool *pool)
{
    void *record = pool->first_free;
    if (record != NULL) {
        pool->first_free = *(void **)record;
        return record;
    }
    if (pool->unused_size < pool->record_size && !grow(pool))
        return NULL;

    record = pool->unused;
    pool->unused += pool->record_size;
    pool->unused_size -= pool->record_size;
    return record;
}

void record_pool_release(RecordPool *pool, void *record)
{
    *(void **)record = pool->first_free;
    pool->first_free = record;
}

void record_pool_abandon(RecordPool *pool)
{
    *pool = (RecordPool){pool->record_size};
}
