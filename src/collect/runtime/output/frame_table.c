#include "collect/runtime/output/frame_table.h"

#include "collect/runtime/system/hash.h"

#include <string.h>

enum {
    INITIAL_BITS = 10,
};

/* The bucket that holds the frame, or else the empty one where it belongs. */
static size_t find_bucket(const FrameTable *table, uint32_t parent, CodeAddress code)
{
    size_t mask = ((size_t)1 << table->bits) - 1;
    size_t bucket = hash_to_bits(hash_mix(code, (uint64_t)parent << 24), table->bits);

    for (;; bucket = (bucket + 1) & mask) {
        uint32_t id = table->buckets[bucket];
        const FrameTableEntry *entry = &table->entries[id];
        if (id == CAPTURE_NO_FRAME || (entry->code == code && entry->parent == parent))
            return bucket;
    }
}

static void place(FrameTable *table, uint32_t id)
{
    table->buckets[find_bucket(table, table->entries[id].parent, table->entries[id].code)] = id;
}

static void resize(FrameTable *table, unsigned bits)
{
    table->bits = bits;
    memset(table->buckets, 0, sizeof *table->buckets << bits);
    for (uint32_t id = CAPTURE_FIRST_FRAME; id <= table->count; id++)
        place(table, id);
}

void frame_table_clear(FrameTable *table)
{
    table->count = 0;
}

uint32_t frame_table_find(const FrameTable *table, uint32_t parent, CodeAddress code)
{
    /* A stack's new frames get consecutive ids, so most lookups need no bucket, and miss no cache.
     */
    if (parent == table->count)
        return CAPTURE_NO_FRAME;
    const FrameTableEntry *next = &table->entries[parent + 1];
    if (next->code == code && next->parent == parent)
        return parent + 1;

    return table->buckets[find_bucket(table, parent, code)];
}

void frame_table_add(FrameTable *table, uint32_t parent, CodeAddress code)
{
    uint32_t id = ++table->count;
    table->entries[id] = (FrameTableEntry){.code = code, .parent = parent};

    if (id == CAPTURE_FIRST_FRAME)
        resize(table, INITIAL_BITS);
    else if (id > 1U << (table->bits - 1))
        resize(table, table->bits + 1);
    else
        place(table, id);
}
