#include "collect/stack/unwind/function_index.h"

#include "collect/runtime/system/kernel.h"

void function_index_reserve(FunctionIndex *index, size_t capacity)
{
    index->entries = capacity > 0 ? kernel_reserve(capacity * sizeof *index->entries) : NULL;
    index->capacity = index->entries != NULL ? capacity : 0;
}

void function_index_add(FunctionIndex *index, uintptr_t start, uintptr_t value)
{
    if (index->count < index->capacity)
        index->entries[index->count++] = (FunctionEntry){start, value};
}

static void sift_down(FunctionEntry *heap, size_t count, size_t position)
{
    FunctionEntry entry = heap[position];
    for (size_t child = 0; (child = 2 * position + 1) < count; position = child) {
        if (child + 1 < count && heap[child + 1].start > heap[child].start)
            child++;
        if (heap[child].start <= entry.start)
            break;
        heap[position] = heap[child];
    }
    heap[position] = entry;
}

/* A heap sort, since qsort() allocates. */
void function_index_sort(FunctionIndex *index)
{
    FunctionEntry *entries = index->entries;
    for (size_t i = index->count / 2; i-- > 0;)
        sift_down(entries, index->count, i);

    for (size_t count = index->count; count-- > 1;) {
        FunctionEntry last = entries[0];
        entries[0] = entries[count];
        entries[count] = last;
        sift_down(entries, count, 0);
    }
}

const FunctionEntry *function_index_search(const FunctionIndex *index, uintptr_t address)
{
    size_t low = 0;
    size_t high = index->count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (index->entries[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? &index->entries[low - 1] : NULL;
}
