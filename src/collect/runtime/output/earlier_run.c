#include "collect/runtime/output/earlier_run.h"

#include "collect/runtime/identity.h"
#include "collect/runtime/output/output_file.h"
#include "collect/runtime/system/kernel.h"
#include "format/header.h"
#include "format/procmon_writer.h"
#include "format/run_layout.h"

#include <fcntl.h>
#include <string.h>

/* The processes of one job start this close together, by their hosts' clocks. */
#define SAME_JOB_NS (30 * NANOSECONDS_PER_SECOND)

static bool read_header(const char *name, CaptureHeader *header)
{
    char path[PATH_MAX];
    char bytes[CAPTURE_HEADER_SIZE];
    int file = output_file_path_of(name, path)
                   ? kernel_open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK)
                   : -1;
    if (file < 0)
        return false;

    long size = kernel_read_at(file, bytes, sizeof bytes, 0);
    kernel_close(file);
    return size > 0 && capture_header_decode(bytes, (size_t)size, header);
}

static bool has_ended(const CaptureHeader *process)
{
    const CaptureHeader *own = &identity()->process;
    if (strcmp(process->host, own->host) == 0)
        return !identity_is_alive(process);
    return process->start_unix_ns + SAME_JOB_NS < own->start_unix_ns;
}

static void move_into(int folder, const char *name)
{
    char path[PATH_MAX];
    if (output_file_path_of(name, path))
        KERNEL_CALL(SYS_renameat, AT_FDCWD, (long)path, folder, (long)name);
}

void earlier_run_move_aside(const char *name)
{
    CaptureHeader earlier;
    char path[PATH_MAX];
    if (identity()->process.run_id != 0 || !read_header(name, &earlier) || !has_ended(&earlier) ||
        !output_file_path_of(RUN_EARLIER_FOLDER, path))
        return;

    KERNEL_CALL(SYS_mkdirat, AT_FDCWD, (long)path, 0777);
    int folder = kernel_open(path, O_PATH | O_DIRECTORY | O_NOFOLLOW);
    if (folder < 0)
        return;

    char storage[NAME_MAX];
    Buffer procmon_name = BUFFER_OVER(storage);
    procmon_add_file_name(&procmon_name, &earlier);
    move_into(folder, name);
    if (strchr(earlier.host, '/') == NULL)
        move_into(folder, buffer_as_text(&procmon_name));
    kernel_close(folder);
}
