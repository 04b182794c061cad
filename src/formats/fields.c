#include "formats/fields.h"

static guint64 fail(Fields *fields)
{
    fields->failed = TRUE;
    return 0;
}

guint64 fields_number(Fields *fields)
{
    guint64 value = 0;

    for (guint shift = 0; shift < 64 && fields_remain(fields); shift += 7) {
        guint8 byte = *fields->next++;
        value |= (guint64)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    return fail(fields);
}

guint32 fields_number32(Fields *fields)
{
    guint64 value = fields_number(fields);
    return value <= G_MAXUINT32 ? value : fail(fields);
}

int fields_optional(Fields *fields)
{
    guint64 value = fields_number(fields);
    return (int)(value <= G_MAXINT ? value : fail(fields)) - 1;
}

double fields_seconds(Fields *fields)
{
    return (double)fields_number(fields) / G_USEC_PER_SEC;
}

Fields fields_block(Fields *fields)
{
    guint64 size = fields_number(fields);
    if (size > (guint64)(fields->end - fields->next))
        size = fail(fields);

    Fields block = {fields->next, fields->next + size, fields->failed};
    fields->next = block.end;
    return block;
}

char *fields_text(Fields *fields)
{
    Fields block = fields_block(fields);
    return g_strndup((const char *)block.next, block.end - block.next);
}
