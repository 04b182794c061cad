#include "collect/stack/unwind/cursor.h"

#include <dwarf.h>

enum {
    POINTER_FORMAT_BITS = 0x0f,
    POINTER_BASE_BITS = 0x70,
};

static int64_t extend_sign(uint64_t value, unsigned bits)
{
    if (bits < 64 && (value >> (bits - 1)) & 1)
        value |= UINT64_MAX << bits;
    return (int64_t)value;
}

int64_t cursor_signed(Cursor *cursor, size_t size)
{
    return extend_sign(cursor_unsigned(cursor, size), 8 * size);
}

static uint64_t read_leb(Cursor *cursor, unsigned *bits)
{
    uint64_t value = 0;
    uint64_t byte = 0;

    *bits = 0;
    do {
        byte = cursor_unsigned(cursor, 1);
        if (*bits < 64)
            value |= (byte & 0x7f) << *bits;
        *bits += 7;
    } while (byte & 0x80);
    return value;
}

uint64_t cursor_uleb(Cursor *cursor)
{
    unsigned bits = 0;
    return read_leb(cursor, &bits);
}

int64_t cursor_sleb(Cursor *cursor)
{
    unsigned bits = 0;
    uint64_t value = read_leb(cursor, &bits);
    return extend_sign(value, bits);
}

static uint64_t read_in_format(Cursor *cursor, unsigned format)
{
    switch (format) {
    case DW_EH_PE_absptr:
    case DW_EH_PE_udata8:
    case DW_EH_PE_sdata8:
        return cursor_unsigned(cursor, 8);
    case DW_EH_PE_udata4:
        return cursor_unsigned(cursor, 4);
    case DW_EH_PE_sdata4:
        return (uint64_t)cursor_signed(cursor, 4);
    case DW_EH_PE_udata2:
        return cursor_unsigned(cursor, 2);
    case DW_EH_PE_sdata2:
        return (uint64_t)cursor_signed(cursor, 2);
    case DW_EH_PE_uleb128:
        return cursor_uleb(cursor);
    case DW_EH_PE_sleb128:
        return (uint64_t)cursor_sleb(cursor);
    default:
        cursor->failed = true;
        return 0;
    }
}

uintptr_t cursor_pointer(Cursor *cursor, uint8_t encoding)
{
    uintptr_t position = (uintptr_t)cursor->next;
    uintptr_t value = read_in_format(cursor, encoding & POINTER_FORMAT_BITS);

    switch (encoding & POINTER_BASE_BITS) {
    case DW_EH_PE_absptr:
        return value;
    case DW_EH_PE_pcrel:
        return position + value;
    default:
        cursor->failed = true;
        return 0;
    }
}
