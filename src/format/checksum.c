#include "format/checksum.h"

enum {
    MODULUS = 65521,
    MOST_BYTES_WITHOUT_OVERFLOW = 5552,
};

uint32_t checksum_add(uint32_t sum, const void *bytes, size_t size)
{
    const uint8_t *next = bytes;
    uint32_t low = sum & 0xffff;
    uint32_t high = sum >> 16;

    while (size > 0) {
        size_t count = size < MOST_BYTES_WITHOUT_OVERFLOW ? size : MOST_BYTES_WITHOUT_OVERFLOW;
        for (size_t i = 0; i < count; i++) {
            low += next[i];
            high += low;
        }
        low %= MODULUS;
        high %= MODULUS;
        next += count;
        size -= count;
    }
    return high << 16 | low;
}

void checksum_write_record(Buffer *buffer, uint64_t size, uint32_t sum)
{
    char storage[CHECKSUM_RECORD_MAX_SIZE];
    Buffer fields = BUFFER_OVER(storage);
    buffer_add_varint(&fields, size);
    buffer_add_varint(&fields, sum);

    buffer_add_varint(buffer, CHECKSUM_RECORD);
    buffer_add_varint(buffer, fields.length);
    buffer_add(buffer, fields.bytes, fields.length);
}
