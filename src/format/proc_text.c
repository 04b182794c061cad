#include "format/proc_text.h"

#include <string.h>

uint64_t proc_number(const char *text)
{
    while (*text == ' ' || *text == '\t')
        text++;

    uint64_t value = 0;
    for (; *text >= '0' && *text <= '9'; text++)
        value = value * 10 + (uint64_t)(*text - '0');
    return value;
}

uint64_t proc_second_number(const char *text)
{
    const char *space = strchr(text, ' ');
    return space != NULL ? proc_number(space) : 0;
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
    return proc_number(proc_stat_field(stat, field));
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
    *value = proc_number(line + length + 1);
    return true;
}
