#include "collect/generated/perf_map.h"

#include "collect/runtime/modules/generated_routines.h"
#include "collect/runtime/system/file_lines.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define BLANKS " \t\r"

static bool add_line(char *line, void *unused)
{
    if (strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        line += strlen(BYTE_ORDER_MARK);

    GeneratedRoutine routine = {0};
    char *rest = file_lines_take_hexadecimal(line, &routine.start);
    rest = file_lines_take_hexadecimal(rest, &routine.size);
    if (rest == NULL || strspn(rest, BLANKS) == 0)
        return true;

    for (char *end = rest + strlen(rest); end > rest && strchr(BLANKS, end[-1]) != NULL;)
        *--end = '\0';
    routine.name = rest + strspn(rest, BLANKS);
    generated_routines_add(&routine);
    return true;
}

off_t perf_map_read(int descriptor, off_t offset, bool is_finished)
{
    return file_lines_visit(descriptor, offset, is_finished, add_line, NULL);
}
