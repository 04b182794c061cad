/* Remembers which frames a capture file already holds, in bounded memory. For the writer thread. */
#pragma once

#include "collect/runtime/modules/code_address.h"

enum {
    FRAME_TABLE_MAX_BITS = 19,
    FRAME_TABLE_CAPACITY = 1 << (FRAME_TABLE_MAX_BITS - 1),
};

typedef struct {
    CodeAddress code;
    uint32_t parent;
} FrameTableEntry;

/* Large, but only the part in use is ever touched. Clear it before the first use. */
typedef struct {
    uint32_t count;
    unsigned bits;
    FrameTableEntry entries[FRAME_TABLE_CAPACITY + 1]; /* By frame id. */
    uint32_t buckets[1 << FRAME_TABLE_MAX_BITS];
} FrameTable;

void frame_table_clear(FrameTable *table);

/* CAPTURE_NO_FRAME if it is not there. */
uint32_t frame_table_find(const FrameTable *table, uint32_t parent, CodeAddress code);

/* Gives it the next id. The caller sees to it that there is room. */
void frame_table_add(FrameTable *table, uint32_t parent, CodeAddress code);
