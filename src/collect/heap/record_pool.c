#include "collect/heap/record_pool.h"

#include "collect/runtime/system/kernel.h"

enum {
    SMALLEST_RESERVATION = 256 * 1024,
};

static char *unused;
static size_t unused_size;
static size_t reserved_size;

static bool grow(size_t needed)
{
    size_t size = reserved_size > SMALLEST_RESERVATION ? reserved_size : SMALLEST_RESERVATION;
    if (size < needed)
        size = needed;
    char *memory = kernel_reserve(size);
    if (memory == NULL)
        return false;

    unused = memory;
    unused_size = size;
    reserved_size += size;
    return true;
}

void *record_memory_take(size_t size)
{
    if (unused_size < size && !grow(size))
        return NULL;

    void *memory = unused;
    unused += size;
    unused_size -= size;
    return memory;
}

void *record_pool_take(RecordPool *pool)
{
    void *record = pool->first_free;
    if (record == NULL)
        return record_memory_take(pool->record_size);

    pool->first_free = *(void **)record;
    return record;
}

void record_pool_release(RecordPool *pool, void *record)
{
    *(void **)record = pool->first_free;
    pool->first_free = record;
}

void record_pool_abandon(RecordPool *pool)
{
    pool->first_free = NULL;
}

void record_memory_abandon(void)
{
    unused_size = 0;
    reserved_size = 0;
}
