/* Carries a thread's notes to the writer thread, in blocks that each end with a whole note.
 * Lock-free.
 *
 * Unlike a sample, a note cannot be dropped, since every later message of its channel would be
 * matched wrongly. A thread that gets too far ahead of the disk waits. */
#pragma once

#include "format/buffer.h"

#include <stdatomic.h>

enum {
    BACKLOG_BLOCK_SIZE = 4096,
    BACKLOG_BLOCKS = 512,
    BACKLOG_LONGEST_NOTE = 50, /* Five numbers. */
};

typedef struct {
    atomic_uint length;
    uint8_t bytes[BACKLOG_BLOCK_SIZE];
} BacklogBlock;

/* All zeros is an empty one. */
typedef struct {
    atomic_uint writing; /* These two count blocks. */
    atomic_int reading;
    unsigned read_length; /* Of the block that is being read. */
    bool has_given_up;
    BacklogBlock blocks[BACKLOG_BLOCKS];
} Backlog;

typedef struct {
    unsigned block;
    unsigned length;
} BacklogPosition;

/* NULL if the writer thread does not come. */
BacklogBlock *backlog_begin_block(Backlog *backlog);

static inline __attribute__((always_inline)) void backlog_add(Backlog *backlog,
                                                              const uint64_t *numbers, size_t count)
{
    unsigned writing = atomic_load_explicit(&backlog->writing, memory_order_relaxed);
    BacklogBlock *block = &backlog->blocks[writing % BACKLOG_BLOCKS];
    unsigned length = atomic_load_explicit(&block->length, memory_order_relaxed);

    if (length > BACKLOG_BLOCK_SIZE - BACKLOG_LONGEST_NOTE) {
        block = backlog_begin_block(backlog);
        length = 0;
        if (block == NULL)
            return;
    }

    /* Not buffer_add_varint(), whose check of every byte would double the cost of a call. */
    for (size_t i = 0; i < count; i++) {
        uint64_t number = numbers[i];
        for (; number >= 0x80; number >>= 7)
            block->bytes[length++] = (uint8_t)(number | 0x80);
        block->bytes[length++] = (uint8_t)number;
    }
    atomic_store_explicit(&block->length, length, memory_order_release);
}

/* For the writer thread. */
BacklogPosition backlog_end(const Backlog *backlog);
bool backlog_has_more(const Backlog *backlog, BacklogPosition end);

/* Moves over what one block has before `end`. */
void backlog_take(Backlog *backlog, BacklogPosition end, Buffer *bytes);
