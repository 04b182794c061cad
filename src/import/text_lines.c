#include "import/text_lines.h"

void text_lines_init(TextLines *lines, const Input *input)
{
    *lines = (TextLines){text_after_byte_order_mark(input->bytes, input->size),
                         input->bytes + input->size, g_string_new(NULL)};
}

void text_lines_clear(TextLines *lines)
{
    g_string_free(lines->line, TRUE);
}

gboolean text_lines_advance(TextLines *lines)
{
    const char *start = lines->next;
    const char *end = start;
    if (start == lines->end)
        return FALSE;

    while (end < lines->end && *end != '\n' && *end != '\r')
        end++;

    lines->number++;
    lines->is_terminated = end < lines->end;
    lines->is_too_long = end - start > TEXT_MAX_LINE_LENGTH;
    g_string_truncate(lines->line, 0);
    if (!lines->is_too_long)
        g_string_append_len(lines->line, start, end - start);

    lines->next = end;
    if (lines->next < lines->end && *lines->next == '\r')
        lines->next++;
    if (lines->next < lines->end && *lines->next == '\n')
        lines->next++;
    return TRUE;
}
