#include "import/packed.h"

void packed_skip(Packed *packed, guint64 size)
{
    if (size > packed_size_left(packed))
        packed->failed = TRUE;
    else
        packed->next += size;
}

guint64 packed_number(Packed *packed, gsize size)
{
    const guint8 *bytes = packed->next;
    guint64 value = 0;

    packed_skip(packed, size);
    for (gsize i = 0; i < size && !packed->failed; i++)
        value = value << 8 | bytes[packed->is_big_endian ? i : size - 1 - i];
    return value;
}

const char *packed_text(Packed *packed)
{
    const char *text = (const char *)packed->next;
    packed_skip(packed, strnlen(text, packed_size_left(packed)) + 1);
    return packed->failed ? "" : text;
}
