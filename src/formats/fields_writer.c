#include "formats/fields_writer.h"

#include "capture/buffer.h"

enum {
    LONGEST_NUMBER = 10,
};

void fields_put_number(GByteArray *bytes, guint64 number)
{
    char storage[LONGEST_NUMBER];
    Buffer buffer = BUFFER_OVER(storage);
    buffer_add_varint(&buffer, number);
    g_byte_array_append(bytes, (const guint8 *)buffer.bytes, buffer.length);
}

void fields_put_block(GByteArray *bytes, const void *data, gsize size)
{
    fields_put_number(bytes, size);
    g_byte_array_append(bytes, data, size);
}

void fields_put_text(GByteArray *bytes, const char *text)
{
    fields_put_block(bytes, text, strlen(text));
}

void fields_put_record(GByteArray *bytes, guint64 type, const GByteArray *fields)
{
    fields_put_number(bytes, type);
    fields_put_block(bytes, fields->data, fields->len);
}
