/* Appends bytes, numbers and text to fixed storage. Signal-safe; leaves errno alone. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    char *bytes;
    size_t capacity;
    size_t length;
    bool overflowed; /* Something did not fit, and was left out whole. */
} Buffer;

#define BUFFER_OVER(array) ((Buffer){.bytes = (array), .capacity = sizeof(array)})

void buffer_clear(Buffer *buffer);
size_t buffer_room(const Buffer *buffer);
void buffer_add(Buffer *buffer, const void *bytes, size_t size);

void buffer_add_little_endian(Buffer *buffer, uint64_t value, size_t size);
void buffer_add_varint(Buffer *buffer, uint64_t value);

/* Moves `*next` past the number. */
uint64_t buffer_take_little_endian(const uint8_t **next, size_t size);

void buffer_add_char(Buffer *buffer, char character);
void buffer_add_text(Buffer *buffer, const char *text);
void buffer_add_decimal(Buffer *buffer, uint64_t value);
void buffer_add_hex(Buffer *buffer, uint64_t value, unsigned digits);

/* 1234 with 3 decimals gives "1.234". */
void buffer_add_fixed_point(Buffer *buffer, uint64_t value, unsigned decimals);

/* The contents as a C string, or NULL if they are not whole. */
const char *buffer_as_text(Buffer *buffer);
