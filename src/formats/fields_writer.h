/* Writes what fields.h reads, for the files that are made outside the profiled process. */
#pragma once

#include <glib.h>

void fields_put_number(GByteArray *bytes, guint64 number);
void fields_put_block(GByteArray *bytes, const void *data, gsize size);
void fields_put_text(GByteArray *bytes, const char *text);
void fields_put_record(GByteArray *bytes, guint64 type, const GByteArray *fields);
