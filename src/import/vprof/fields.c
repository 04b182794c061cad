#include "import/vprof/fields.h"

int fields_optional(Fields *fields)
{
    guint64 value = fields_number(fields);
    return (int)(value <= G_MAXINT ? value : fields_fail(fields)) - 1;
}

double fields_seconds(Fields *fields)
{
    return (double)fields_number(fields) / G_USEC_PER_SEC;
}

Fields fields_block(Fields *fields)
{
    guint64 size = fields_number(fields);
    if (size > (guint64)(fields->end - fields->next))
        size = fields_fail(fields);

    Fields block = {fields->next, fields->next + size, fields->failed};
    fields->next = block.end;
    return block;
}

char *fields_text(Fields *fields)
{
    Fields block = fields_block(fields);
    return g_strndup((const char *)block.next, block.end - block.next);
}
