#include "collect/runtime/system/file_lines.h"

#include "collect/runtime/system/kernel.h"

#include <limits.h>
#include <string.h>

enum {
    LONGEST_LINE = 2 * PATH_MAX,
};

off_t file_lines_visit(int descriptor, off_t offset, bool is_finished, LineVisitor visit,
                       void *data)
{
    char text[LONGEST_LINE + 1];
    bool is_in_cut_line = false;

    for (long size; (size = kernel_read_at(descriptor, text, LONGEST_LINE, offset)) > 0;) {
        char *line = text;
        for (char *end; (end = memchr(line, '\n', text + size - line)) != NULL; line = end + 1) {
            *end = '\0';
            if (!is_in_cut_line && !visit(line, data))
                return offset + (end + 1 - text);
            is_in_cut_line = false;
        }

        if (line == text) {
            text[size] = '\0';
            if (size < LONGEST_LINE && !is_finished)
                break;
            if (!is_in_cut_line && !visit(text, data))
                return offset + size;
            is_in_cut_line = true;
            line += size;
        }
        offset += line - text;
    }
    return offset;
}

static int digit_value(char digit)
{
    char lower = (char)(digit | 0x20);
    if (digit >= '0' && digit <= '9')
        return digit - '0';
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

char *file_lines_take_hexadecimal(char *text, unsigned long *value)
{
    if (text == NULL)
        return NULL;

    text += strspn(text, " \t");
    if (text[0] == '0' && (text[1] | 0x20) == 'x')
        text += 2;
    if (digit_value(*text) < 0)
        return NULL;

    for (*value = 0; digit_value(*text) >= 0; text++)
        *value = *value << 4 | (unsigned long)digit_value(*text);
    return text;
}
