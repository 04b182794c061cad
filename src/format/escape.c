#include "format/escape.h"

#include <string.h>

/* What text_make_printable() replaces, which needs GLib. A test keeps the two alike. */
static bool is_printable(uint32_t character)
{
    static const uint32_t unprintable[][2] = {
        {0x0000, 0x001f}, {0x007f, 0x009f}, {0x061c, 0x061c},
        {0x200e, 0x200f}, {0x2028, 0x202e}, {0x2066, 0x206f},
        {0xd800, 0xdfff}, {0xfdd0, 0xfdef}, {0x110000, UINT32_MAX},
    };

    for (size_t i = 0; i < sizeof unprintable / sizeof *unprintable; i++) {
        if (character >= unprintable[i][0] && character <= unprintable[i][1])
            return false;
    }
    return (character & 0xfffe) != 0xfffe;
}

/* 0 unless a printable character begins here. mbrtowc() would depend on the program's locale. */
static size_t printable_size(const uint8_t *bytes, size_t available)
{
    static const uint32_t smallest_of_size[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (bytes[0] < 0x80)
        return is_printable(bytes[0]) ? 1 : 0;

    size_t size = 0;
    while ((bytes[0] << size & 0x80) != 0)
        size++;
    if (size < 2 || size > 4 || size > available)
        return 0;

    uint32_t character = bytes[0] & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        character = character << 6 | (bytes[i] & 0x3f);
    }
    return character >= smallest_of_size[size] && is_printable(character) ? size : 0;
}

void escape_add(Buffer *buffer, const char *text, size_t size, const char *also_escaped)
{
    const uint8_t *next = (const uint8_t *)text;
    const uint8_t *end = next + size;

    while (next < end) {
        size_t kept = printable_size(next, end - next);
        if (kept > 0 && strchr(also_escaped, *next) == NULL) {
            buffer_add(buffer, next, kept);
            next += kept;
        } else {
            char escape[] = {'\\', (char)('0' + *next / 64), (char)('0' + *next / 8 % 8),
                             (char)('0' + *next % 8)};
            buffer_add(buffer, escape, sizeof escape);
            next++;
        }
    }
}
