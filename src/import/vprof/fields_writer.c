#include "import/vprof/fields_writer.h"

void fields_put_number(GByteArray *bytes, guint64 number)
{
    guint8 storage[FIELDS_LONGEST_NUMBER];
    g_byte_array_append(bytes, storage, fields_encode_number(storage, number) - storage);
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
    fields_put_record_of(bytes, type, fields->data, fields->len);
}

void fields_put_record_of(GByteArray *bytes, guint64 type, const void *fields, gsize size)
{
    guint8 prefix[2 * FIELDS_LONGEST_NUMBER];
    const guint8 *end = fields_encode_number(fields_encode_number(prefix, type), size);
    g_byte_array_append(bytes, prefix, end - prefix);
    g_byte_array_append(bytes, fields, size);
}
