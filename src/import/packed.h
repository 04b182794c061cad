/* Takes numbers of a fixed size and byte order out of a file, trusting none of them. */
#pragma once

#include <glib.h>

typedef struct {
    const guint8 *next;
    const guint8 *end;
    gboolean is_big_endian;
    gboolean failed; /* Once set, every field is zero or empty. */
} Packed;

static inline gsize packed_size_left(const Packed *packed)
{
    return packed->failed ? 0 : packed->end - packed->next;
}

/* `size` is in bytes, and at most 8. */
guint64 packed_number(Packed *packed, gsize size);

void packed_skip(Packed *packed, guint64 size);

/* Up to and past a NUL. The text stays the file's. */
const char *packed_text(Packed *packed);
