#include "collect/runtime/system/folder.h"

#include "collect/runtime/system/kernel.h"

#include <dirent.h>
#include <fcntl.h>

enum {
    CHUNK_SIZE = 4096,
};

bool folder_visit(const char *path, bool (*visit)(const char *name, void *data), void *data)
{
    _Alignas(struct dirent64) char entries[CHUNK_SIZE] = {0};
    int folder = kernel_open(path, O_RDONLY | O_DIRECTORY);
    bool goes_on = true;
    long size = 0;

    while (goes_on &&
           (size = KERNEL_CALL(SYS_getdents64, folder, (long)entries, sizeof entries)) > 0) {
        for (long offset = 0; goes_on && offset < size;) {
            const struct dirent64 *entry = (const struct dirent64 *)(entries + offset);
            goes_on = visit(entry->d_name, data);
            offset += entry->d_reclen;
        }
    }
    kernel_close(folder);
    return goes_on;
}
