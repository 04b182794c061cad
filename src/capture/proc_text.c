#include "capture/proc_text.h"

#include <string.h>

static uint64_t parse_decimal(const char *text)
{
    while (*text == ' ' || *text == '\t')
        text++;

    uint64_t value = 0;
    for (; *text >= '0' && *text <= '9'; text++)
        value = value * 10 + (uint64_t)(*text - '0');
    return value;
}

const char *proc_stat_field(const char *stat, ProcStatField field)
{
    /* The second field is the command's name in brackets, and may hold anything. */
    const char *next = strrchr(stat, ')');
    for (unsigned number = 2; next != NULL && number < field; number++)
        next = strchr(next + 1, ' ');
    return next != NULL ? next + 1 : "";
}

uint64_t proc_stat_number(const char *stat, ProcStatField field)
{
    return parse_decimal(proc_stat_field(stat, field));
}

bool proc_keyed_number(const char *text, const char *key, uint64_t *value)
{
    size_t length = strlen(key);
    const char *line = text;

    while (strncmp(line, key, length) != 0 || line[length] != ':') {
        line = strchr(line, '\n');
        if (line == NULL)
            return false;
        line++;
    }
    *value = parse_decimal(line + length + 1);
    return true;
}
