#include "collect/runtime/module_file.h"

#include "capture/buffer.h"
#include "collect/runtime/identity.h"
#include "collect/runtime/kernel.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

enum {
    PROC_PATH_SIZE = 64,
};

static bool begins_with_address(const char *line, uint64_t address)
{
    uint64_t value = 0;
    for (; *line != '-' && *line != '\0'; line++)
        value = value * 16 + (uint64_t)(*line <= '9' ? *line - '0' : *line - 'a' + 10);
    return value == address;
}

/* A library that was loaded by a relative path is only found this way after a chdir. */
static int open_mapped_file(uint64_t start)
{
    int maps = kernel_open("/proc/thread-self/maps", O_RDONLY);
    int found = -1;
    char text[2 * PATH_MAX];
    off_t offset = 0;
    long size = 0;

    while (found < 0 && (size = kernel_read_at(maps, text, sizeof text, offset)) > 0) {
        char *line = text;
        for (char *end = NULL; found < 0 && (end = memchr(line, '\n', text + size - line));) {
            *end = '\0';
            if (begins_with_address(line, start) && strchr(line, '/') != NULL)
                found = kernel_open(strchr(line, '/'), O_PATH);
            line = end + 1;
        }
        if (line == text)
            break;
        offset += line - text;
    }
    kernel_close(maps);
    return found;
}

static bool read_real_path(int descriptor, char path[PATH_MAX])
{
    char storage[PROC_PATH_SIZE];
    Buffer link = BUFFER_OVER(storage);
    buffer_add_text(&link, "/proc/thread-self/fd/");
    buffer_add_decimal(&link, (uint64_t)descriptor);
    return kernel_read_link(buffer_as_text(&link), path, PATH_MAX) > 0;
}

void module_file_identify(CaptureModule *module, char path[PATH_MAX])
{
    if (module->flags & CAPTURE_MODULE_IS_VDSO)
        return;
    if (module->flags & CAPTURE_MODULE_IS_PROGRAM)
        module->path = identity()->image.executable;

    int descriptor = kernel_open(module->path, O_PATH);
    if (descriptor < 0 && module->path[0] != '/')
        descriptor = open_mapped_file(module->start);
    if (descriptor < 0)
        return;

    struct stat status = {0};
    KERNEL_CALL(SYS_fstat, descriptor, (long)&status);
    module->file_size = (uint64_t)status.st_size;
    module->file_mtime = (uint64_t)status.st_mtim.tv_sec;
    if (read_real_path(descriptor, path))
        module->path = path;
    kernel_close(descriptor);
}
