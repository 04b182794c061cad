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
    fields_put_number(bytes, type);
    fields_put_block(bytes, fields->data, fields->len);
}
