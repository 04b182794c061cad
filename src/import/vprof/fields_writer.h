/* Writes what fields.h reads, for the files that are made outside the profiled process. */
#pragma once

#include <glib.h>

enum {
    FIELDS_LONGEST_NUMBER = 10,
};

/* For long lists, into room that is known to be there. Returns the end of the number. */
static inline guint8 *fields_encode_number(guint8 *next, guint64 number)
{
    for (; number >= 0x80; number >>= 7)
        *next++ = number | 0x80;
    *next++ = number;
    return next;
}

void fields_put_number(GByteArray *bytes, guint64 number);
void fields_put_block(GByteArray *bytes, const void *data, gsize size);
void fields_put_text(GByteArray *bytes, const char *text);
void fields_put_record(GByteArray *bytes, guint64 type, const GByteArray *fields);
void fields_put_record_of(GByteArray *bytes, guint64 type, const void *fields, gsize size);
