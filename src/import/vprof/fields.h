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

/* Sets `failed`, and returns 0. */
static inline guint64 fields_fail(Fields *fields)
{
    fields->failed = TRUE;
    return 0;
}

/* These two are inlined, since a large run has hundreds of millions of numbers. */
static inline guint64 fields_number(Fields *fields)
{
    guint64 value = 0;

    for (guint shift = 0; shift < 64 && fields_remain(fields); shift += 7) {
        guint8 byte = *fields->next++;
        value |= (guint64)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    return fields_fail(fields);
}

static inline guint32 fields_number32(Fields *fields)
{
    guint64 value = fields_number(fields);
    return value <= G_MAXUINT32 ? value : fields_fail(fields);
}

/* A number that is stored plus one, so that it can be -1. */
int fields_optional(Fields *fields);

/* Stored in microseconds. */
double fields_seconds(Fields *fields);

/* A length, and that many bytes. */
Fields fields_block(Fields *fields);
char *fields_text(Fields *fields);
