/* The checksum of all our binary formats, and the record that holds it. Signal-safe. */
#pragma once

#include "format/buffer.h"

enum {
    /* The record's type, in every format. It is in users' files. */
    CHECKSUM_RECORD = 63,
    CHECKSUM_RECORD_MAX_SIZE = 17,
    CHECKSUM_OF_NOTHING = 1,
};

/* Adler-32, which needs no table and changes with every changed byte. `sum` is that of the bytes
 * before these. */
uint32_t checksum_add(uint32_t sum, const void *bytes, size_t size);

/* Writes the record that goes before a block of `size` bytes of other records. */
void checksum_write_record(Buffer *buffer, uint64_t size, uint32_t sum);
