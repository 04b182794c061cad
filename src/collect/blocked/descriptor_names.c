#include "collect/blocked/descriptor_names.h"

#include "collect/blocked/socket_names.h"
#include "collect/runtime/system/kernel.h"
#include "format/proc_text.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#define SOCKET_PREFIX "socket:["

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* It does not ask the server of a network file system, which may be what the thread waits for. */
static bool is_stream(const char *path, const char *target)
{
    struct statx status = {0};
    KERNEL_CALL(SYS_statx, AT_FDCWD, (long)path, AT_STATX_DONT_SYNC, STATX_TYPE, (long)&status);
    return S_ISFIFO(status.stx_mode) || starts_with(target, "/dev/pts/") ||
           starts_with(target, "/dev/tty");
}

void descriptor_describe(const Task *task, int descriptor, WaitCause *cause)
{
    char storage[TASK_PATH_SIZE];
    Buffer path = BUFFER_OVER(storage);
    task_add_folder(task, &path);
    buffer_add_text(&path, "fd/");
    buffer_add_decimal(&path, (unsigned)descriptor);

    char *name = cause->name;
    if (kernel_read_link(buffer_as_text(&path), name, sizeof cause->name) == 0)
        return;

    if (name[0] == '/') {
        cause->reason =
            is_stream(buffer_as_text(&path), name) ? CAPTURE_WAIT_PIPE : CAPTURE_WAIT_FILE;
    } else if (starts_with(name, SOCKET_PREFIX)) {
        cause->reason = CAPTURE_WAIT_SOCKET;
        socket_name_of(proc_number(name + strlen(SOCKET_PREFIX)), name, sizeof cause->name);
    } else {
        cause->reason = starts_with(name, "anon_inode:[timerfd]")    ? CAPTURE_WAIT_SLEEP
                        : starts_with(name, "anon_inode:[signalfd]") ? CAPTURE_WAIT_SIGNAL
                        : starts_with(name, "anon_inode:[pidfd]")    ? CAPTURE_WAIT_CHILD
                                                                     : CAPTURE_WAIT_PIPE;
        name[0] = '\0';
    }
}
