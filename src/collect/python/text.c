#include "collect/python/text.h"

enum {
    /* The bits of a string's state, from its kind on. The kind is the size of a character. */
    STATE_KIND = 7,
    STATE_IS_COMPACT = 1 << 3,
    STATE_IS_ASCII = 1 << 4,

    LONGEST_CHARACTER = 4,

    /* Python keeps a byte of a file name that is not UTF-8 as this plus the byte. */
    ESCAPED_BYTES = 0xdc00,
};

static size_t encode(uint32_t character, char *text)
{
    if (character < 0x80 || (character & ~0x7fU) == ESCAPED_BYTES + 0x80) {
        text[0] = (char)character;
        return 1;
    }

    size_t size = character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
    for (size_t i = size - 1; i > 0; i--, character >>= 6)
        text[i] = (char)(0x80 | (character & 0x3f));
    text[0] = (char)(0xff00 >> size | character);
    return size;
}

void text_read(const Layout *layout, Memory *memory, uintptr_t object, char *text, size_t capacity)
{
    size_t length = memory_word(memory, object + layout->object.length);
    uint32_t state = (uint32_t)memory_int(memory, object + layout->object.text_state) >>
                     layout->object.text_kind_shift;
    size_t width = state & STATE_KIND;
    size_t used = 0;
    if (width != 1 && width != 2 && width != 4)
        memory->failed = true;

    if ((state & STATE_IS_COMPACT) && (state & STATE_IS_ASCII)) {
        used = length < capacity ? length : capacity - 1;
        memory_read(memory, object + layout->object.ascii_text, text, used);
    } else {
        uintptr_t start = object + layout->object.other_text;
        if (!(state & STATE_IS_COMPACT))
            start = memory_word(memory, start);

        for (size_t i = 0; i < length && used + LONGEST_CHARACTER < capacity && !memory->failed;
             i++) {
            uint32_t character = 0;
            memory_read(memory, start + i * width, &character, width);
            used += encode(character, text + used);
        }
    }
    text[used] = '\0';
}
