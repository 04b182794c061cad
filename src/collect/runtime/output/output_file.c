#include "collect/runtime/output/output_file.h"

#include "collect/runtime/identity.h"
#include "collect/runtime/settings.h"
#include "collect/runtime/system/kernel.h"
#include "collect/runtime/warning.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

void output_file_init(OutputFile *file)
{
    file->name[0] = '\0';
    file->descriptor = -1;
    file->failed = false;
    file->pending = BUFFER_OVER(file->storage);
}

bool output_file_path_of(const char *name, char path[PATH_MAX])
{
    Buffer buffer = {.capacity = PATH_MAX};
    buffer.bytes = path;
    buffer_add_text(&buffer, settings()->folder);
    buffer_add_char(&buffer, '/');
    buffer_add_text(&buffer, name);

    if (settings()->folder[0] != '\0' && buffer_as_text(&buffer) != NULL)
        return true;
    path[0] = '\0';
    return false;
}

static OpenedFile examine(int descriptor)
{
    struct stat status = {0};
    KERNEL_CALL(SYS_fstat, descriptor, (long)&status);
    return (OpenedFile){status.st_ino, (uint64_t)status.st_size,
                        S_ISREG(status.st_mode) && status.st_nlink == 1};
}

static int open_file(OutputFile *file, int flags)
{
    char path[PATH_MAX];
    if (!output_file_path_of(file->name, path))
        return ENAMETOOLONG;

    kernel_close(file->descriptor);
    file->descriptor = kernel_open(path, flags | O_RDWR | O_APPEND | O_NOFOLLOW | O_NONBLOCK);
    if (file->descriptor < 0)
        return -file->descriptor;
    file->opened = examine(file->descriptor);
    return 0;
}

void output_file_set_name(OutputFile *file, const char *name)
{
    size_t length = strnlen(name, NAME_MAX);
    memcpy(file->name, name, length);
    file->name[length] = '\0';
}

int output_file_create(OutputFile *file, const char *name)
{
    output_file_set_name(file, name);
    int error = open_file(file, O_CREAT | O_EXCL);
    if (error != ENOENT)
        return error;
    KERNEL_CALL(SYS_mkdirat, AT_FDCWD, (long)settings()->folder, 0777);
    return open_file(file, O_CREAT | O_EXCL);
}

int output_file_open_existing(OutputFile *file, const char *name)
{
    output_file_set_name(file, name);
    return open_file(file, 0);
}

void output_file_fail(OutputFile *file, int error_number)
{
    file->failed = true;

    /* The whole job shares a folder that cannot be used, and should hear of it once. */
    bool is_folder_at_fault = error_number == ENOENT || error_number == ENOTDIR ||
                              error_number == EACCES || error_number == EROFS;
    if (!is_folder_at_fault || !identity_parent_is_recorded())
        warning_note_file_error(settings()->folder, file->name, error_number);
}

/* Someone may have put another file under the name while the writer thread was away. */
static int open_again(OutputFile *file)
{
    uint64_t inode = file->opened.inode;
    int error = open_file(file, 0);
    return error != 0 || file->opened.inode == inode || file->opened.is_plain ? error : ELOOP;
}

static void write_through(OutputFile *file, const void *bytes, size_t size)
{
    if (file->failed || size == 0)
        return;

    int error = file->descriptor < 0 ? open_again(file) : 0;
    long result = error != 0 ? -error : kernel_write_all(file->descriptor, bytes, size);
    if (result < 0)
        output_file_fail(file, (int)-result);
}

void output_file_flush(OutputFile *file)
{
    write_through(file, file->pending.bytes, file->pending.length);
    buffer_clear(&file->pending);
}

void output_file_write(OutputFile *file, const void *bytes, size_t size)
{
    if (size > buffer_room(&file->pending))
        output_file_flush(file);

    if (size > buffer_room(&file->pending))
        write_through(file, bytes, size);
    else
        buffer_add(&file->pending, bytes, size);
}

void output_file_close(OutputFile *file)
{
    output_file_flush(file);
    kernel_close(file->descriptor);
    file->descriptor = -1;
}

void output_file_delete(OutputFile *file)
{
    char path[PATH_MAX];
    output_file_close(file);
    if (!file->failed && output_file_path_of(file->name, path))
        KERNEL_CALL(SYS_unlinkat, AT_FDCWD, (long)path, 0);
}
