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

/* These three are inlined, since a large run has hundreds of millions of numbers. */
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

typedef struct {
    guint64 first;
    guint64 second;
    guint64 third;
} NumberTriple;

/* A sample and a frame are each three numbers, whose lengths are too random for a branch on each
 * byte. They mostly fit into one word together. */
static inline __attribute__((always_inline)) NumberTriple fields_triple(Fields *fields)
{
    guint64 word = G_MAXUINT64;
    if (!fields->failed && fields->end - fields->next >= (gssize)sizeof word)
        memcpy(&word, fields->next, sizeof word);
    word = GUINT64_FROM_LE(word);

    guint64 ends = ~word & 0x8080808080808080;
    guint64 later_ends = ends & (ends - 1);
    guint64 last_ends = later_ends & (later_ends - 1);
    if (last_ends == 0) {
        guint64 first = fields_number(fields);
        guint64 second = fields_number(fields);
        return (NumberTriple){first, second, fields_number(fields)};
    }

    /* The seven low bits of each byte, moved together. */
    word = (word & 0x007f007f007f007f) | (word & 0x7f007f007f007f00) >> 1;
    word = (word & 0x00003fff00003fff) | (word & 0x3fff00003fff0000) >> 2;
    word = (word & 0x000000000fffffff) | (word & 0x0fffffff00000000) >> 4;

    guint size = __builtin_ctzll(last_ends) / 8 + 1;
    guint second_start = 7 * (__builtin_ctzll(ends) / 8 + 1);
    guint third_start = 7 * (__builtin_ctzll(later_ends) / 8 + 1);
    fields->next += size;
    return (NumberTriple){word & ((1ULL << second_start) - 1),
                          (word & ((1ULL << third_start) - 1)) >> second_start,
                          (word & ((1ULL << 7 * size) - 1)) >> third_start};
}

/* A number that is stored plus one, so that it can be -1. */
int fields_optional(Fields *fields);

/* Stored in microseconds. */
double fields_seconds(Fields *fields);

/* A length, and that many bytes. */
Fields fields_block(Fields *fields);
char *fields_text(Fields *fields);
