#include "collect/heap/mappings.h"

#include "collect/heap/residency.h"
#include "collect/runtime/system/kernel.h"

#include <string.h>

enum {
    FIRST_CAPACITY = 512,
};

/* The highest address comes first: the kernel hands them out downwards, so most are appended. */
static LiveBlock **mappings;
static atomic_size_t count;
static size_t capacity;

static uintptr_t end_of(const LiveBlock *mapping)
{
    return mapping->address + mapping->size;
}

static size_t first_starting_below(uintptr_t address)
{
    size_t low = 0;
    size_t high = count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (mappings[middle]->address >= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool grow(void)
{
    size_t larger = capacity > 0 ? 2 * capacity : FIRST_CAPACITY;
    LiveBlock **copy = kernel_reserve(larger * sizeof *copy);
    if (copy == NULL)
        return false;

    if (count > 0)
        memcpy(copy, mappings, count * sizeof *copy);
    mappings = copy;
    capacity = larger;
    return true;
}

bool mappings_insert(LiveBlock *mapping)
{
    if (count == capacity && !grow())
        return false;

    size_t index = first_starting_below(mapping->address);
    memmove(&mappings[index + 1], &mappings[index], (count - index) * sizeof *mappings);
    mappings[index] = mapping;
    count++;
    return true;
}

static void remove_at(size_t index)
{
    live_block_free(mappings[index]);
    count--;
    memmove(&mappings[index], &mappings[index + 1], (count - index) * sizeof *mappings);
}

/* Nobody knows which of its untouched pages stay, so they are counted anew. */
static void shrink(LiveBlock *mapping, uintptr_t start, uintptr_t end)
{
    int64_t bytes = (int64_t)(end - start);
    HeapAmount change = {0, bytes - mapping->amount.bytes, -mapping->amount.untouched_bytes};

    residency_stop_watching(mapping);
    account_add(mapping->account, change);
    mapping->address = start;
    mapping->size = end - start;
    mapping->amount = (HeapAmount){mapping->amount.blocks, bytes};
    residency_watch(mapping);
}

static void make_hole(LiveBlock *mapping, uintptr_t start, uintptr_t end)
{
    size_t upper_size = end_of(mapping) - end;
    HeapAmount upper_amount = {0, (int64_t)upper_size};
    shrink(mapping, mapping->address, start);

    LiveBlock *upper = live_block_new(end, upper_size, mapping->account, upper_amount);
    if (upper != NULL && !mappings_insert(upper))
        live_block_free(upper);
}

uint32_t mappings_cut(uintptr_t start, size_t size)
{
    uintptr_t end = start + size;
    size_t index = first_starting_below(end);
    uint32_t kind = 0;

    while (size > 0 && index < count && end_of(mappings[index]) > start) {
        LiveBlock *mapping = mappings[index];
        bool keeps_lower = mapping->address < start;
        bool keeps_upper = end_of(mapping) > end;
        kind = mapping->account->kind;

        if (keeps_lower && keeps_upper) {
            make_hole(mapping, start, end);
            break;
        }
        if (keeps_lower)
            shrink(mappings[index++], mapping->address, start);
        else if (keeps_upper)
            shrink(mappings[index++], end, end_of(mapping));
        else
            remove_at(index);
    }
    return kind;
}

bool mappings_are_none(void)
{
    return count == 0;
}

void mappings_forget(void)
{
    mappings = NULL;
    count = 0;
    capacity = 0;
}
