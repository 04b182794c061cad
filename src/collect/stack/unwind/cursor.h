/* Reads the numbers and encoded pointers of unwind tables, never past a given end. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *next;
    const uint8_t *end;
    bool failed; /* Once set, every read gives 0. */
} Cursor;

static inline bool cursor_has_more(const Cursor *cursor)
{
    return !cursor->failed && cursor->next < cursor->end;
}

/* Splits off the next `size` bytes. */
static inline Cursor cursor_block(Cursor *cursor, uint64_t size)
{
    if (cursor->failed || size > (uint64_t)(cursor->end - cursor->next)) {
        cursor->failed = true;
        return (Cursor){.failed = true};
    }

    Cursor block = {.next = cursor->next, .end = cursor->next + size};
    cursor->next = block.end;
    return block;
}

static inline uint64_t cursor_unsigned(Cursor *cursor, size_t size)
{
    Cursor block = cursor_block(cursor, size);
    if (block.failed)
        return 0;

    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value |= (uint64_t)block.next[i] << (8 * i);
    return value;
}

int64_t cursor_signed(Cursor *cursor, size_t size);
uint64_t cursor_uleb(Cursor *cursor);
int64_t cursor_sleb(Cursor *cursor);

/* `encoding` is a DW_EH_PE value. An indirect pointer is not followed. */
uintptr_t cursor_pointer(Cursor *cursor, uint8_t encoding);
