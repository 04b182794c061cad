/* Carries a thread's notes to the scribe, in blocks that each end with a whole note. Lock-free.
 *
 * Unlike a sample, a note cannot be dropped, since every later message of its channel would be
 * matched wrongly. A thread that gets too far ahead of the disk waits. */
#pragma once

#include "capture/buffer.h"

#include <stdatomic.h>

enum {
    BACKLOG_BLOCK_SIZE = 4096,
    BACKLOG_BLOCKS = 512,
    BACKLOG_MOST_NUMBERS = 5, /* In one note. */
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

void backlog_add(Backlog *backlog, const uint64_t *numbers, size_t count);

/* For the scribe. */
BacklogPosition backlog_end(const Backlog *backlog);
bool backlog_has_more(const Backlog *backlog, BacklogPosition end);

/* Moves over what one block has before `end`. */
void backlog_take(Backlog *backlog, BacklogPosition end, Buffer *bytes);
