/* Takes the fields out of a capture record, trusting none of them. */
#pragma once

#include <glib.h>

typedef struct {
    const guint8 *next;
    const guint8 *end;
    gboolean failed; /* Once set, every field is zero or empty. */
} Fields;

static inline gboolean fields_remain(const Fields *fields)
{
    return !fields->failed && fields->next < fields->end;
}

guint64 fields_number(Fields *fields);
guint32 fields_number32(Fields *fields);

/* A number that is stored plus one, so that it can be -1. */
int fields_optional(Fields *fields);

/* Stored in microseconds. */
double fields_seconds(Fields *fields);

/* A length, and that many bytes. */
Fields fields_block(Fields *fields);
char *fields_text(Fields *fields);
