#include "format/buffer.h"

#include <string.h>

enum {
    MAX_DECIMAL_DIGITS = 20,
};

void buffer_clear(Buffer *buffer)
{
    buffer->length = 0;
    buffer->overflowed = false;
}

size_t buffer_room(const Buffer *buffer)
{
    return buffer->capacity - buffer->length;
}

void buffer_add(Buffer *buffer, const void *bytes, size_t size)
{
    if (size > buffer_room(buffer)) {
        buffer->overflowed = true;
        return;
    }
    if (size > 0)
        memcpy(buffer->bytes + buffer->length, bytes, size);
    buffer->length += size;
}

void buffer_add_char(Buffer *buffer, char character)
{
    buffer_add(buffer, &character, 1);
}

void buffer_add_little_endian(Buffer *buffer, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        buffer_add_char(buffer, (char)(value >> (8 * i)));
}

uint64_t buffer_take_little_endian(const uint8_t **next, size_t size)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value |= (uint64_t)(*next)[i] << (8 * i);
    *next += size;
    return value;
}

void buffer_add_varint(Buffer *buffer, uint64_t value)
{
    while (value >= 0x80) {
        buffer_add_char(buffer, (char)(value | 0x80));
        value >>= 7;
    }
    buffer_add_char(buffer, (char)value);
}

void buffer_add_text(Buffer *buffer, const char *text)
{
    buffer_add(buffer, text, strlen(text));
}

static void add_padded_decimal(Buffer *buffer, uint64_t value, unsigned minimum_digits)
{
    char digits[MAX_DECIMAL_DIGITS];
    size_t count = 0;

    while ((value > 0 || count < minimum_digits) && count < sizeof digits) {
        count++;
        digits[sizeof digits - count] = (char)('0' + value % 10);
        value /= 10;
    }
    buffer_add(buffer, digits + sizeof digits - count, count);
}

void buffer_add_decimal(Buffer *buffer, uint64_t value)
{
    add_padded_decimal(buffer, value, 1);
}

void buffer_add_hex(Buffer *buffer, uint64_t value, unsigned digits)
{
    while (digits > 0) {
        digits--;
        buffer_add_char(buffer, "0123456789abcdef"[(value >> (4 * digits)) & 0xf]);
    }
}

void buffer_add_fixed_point(Buffer *buffer, uint64_t value, unsigned decimals)
{
    uint64_t divisor = 1;
    for (unsigned i = 0; i < decimals; i++)
        divisor *= 10;

    buffer_add_decimal(buffer, value / divisor);
    if (decimals > 0) {
        buffer_add_char(buffer, '.');
        add_padded_decimal(buffer, value % divisor, decimals);
    }
}

const char *buffer_as_text(Buffer *buffer)
{
    if (buffer->overflowed || buffer_room(buffer) == 0)
        return NULL;
    buffer->bytes[buffer->length] = '\0';
    return buffer->bytes;
}
