/* Small records of one size, for code that cannot call malloc. All of it needs the heap's lock.
 * Their memory is never unmapped, so a stale pointer to one can still be read. */
#pragma once

#include <stddef.h>

/* All zeros but for the size is an empty pool. */
typedef struct {
    size_t record_size;
    void *first_free;
} RecordPool;

/* Its bytes are left as they were. NULL if memory has run out. */
void *record_pool_take(RecordPool *pool);

/* Overwrites the record's first word with a pointer to another record, or NULL. */
void record_pool_release(RecordPool *pool, void *record);

/* Zeros that are never given back, from the memory that all pools share; or NULL. */
void *record_memory_take(size_t size);

/* In the child of a fork, where another thread may have been halfway through a change. */
void record_pool_abandon(RecordPool *pool);
void record_memory_abandon(void);
