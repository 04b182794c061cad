/* Finds what belongs to the function at an address. Signal-safe. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uintptr_t start;
    uintptr_t value;
} FunctionEntry;

/* All zeros is an empty one. Its memory is never given back. */
typedef struct {
    FunctionEntry *entries;
    size_t count;
    size_t capacity;
} FunctionIndex;

/* Entries beyond the capacity are dropped, and so are all if there is no memory. */
void function_index_reserve(FunctionIndex *index, size_t capacity);
void function_index_add(FunctionIndex *index, uintptr_t start, uintptr_t value);
void function_index_sort(FunctionIndex *index);

/* The last function that starts at or before the address, or NULL. */
const FunctionEntry *function_index_search(const FunctionIndex *index, uintptr_t address);
