/* Finds the line of an instruction, in each of the three formats of a code object's table. */
#pragma once

#include "collect/python/layout.h"
#include "collect/python/memory.h"

typedef struct {
    LineFormat format;
    uintptr_t start;
    size_t size;
    int32_t first_line;
} LineTable;

/* `offset` is in bytes. An instruction that has no line, such as some jumps, gets that of the one
 * before it. */
int64_t line_table_find(const LineTable *table, Memory *memory, int64_t offset);
