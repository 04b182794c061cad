#include "collect/runtime/system/mappings.h"

#include "collect/runtime/system/file_lines.h"
#include "collect/runtime/system/kernel.h"

#include <fcntl.h>
#include <string.h>

typedef struct {
    bool (*visit)(const Mapping *mapping, void *data);
    void *data;
} Visit;

/* As "7f12a000-7f12c000 r-xp 00001000 fe:01 1234 /usr/lib/libm.so.6". */
static bool visit_line(char *line, void *data)
{
    const Visit *visit = data;
    Mapping mapping = {.path = strchr(line, '/')};
    char *permissions = strchr(line, ' ');
    if (mapping.path == NULL || permissions == NULL)
        return true;

    file_lines_take_hexadecimal(line, &mapping.start);
    file_lines_take_hexadecimal(strchr(permissions + 1, ' '), &mapping.offset);
    mapping.is_executable = permissions[3] == 'x';
    return visit->visit(&mapping, visit->data);
}

void mappings_visit(bool (*visit)(const Mapping *mapping, void *data), void *data)
{
    int maps = kernel_open("/proc/thread-self/maps", O_RDONLY);
    file_lines_visit(maps, 0, false, visit_line, &(Visit){visit, data});
    kernel_close(maps);
}
