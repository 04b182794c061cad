#include "collect/runtime/warning.h"

#include "capture/buffer.h"
#include "collect/runtime/kernel.h"

#include <errno.h>
#include <unistd.h>

enum {
    LINE_SIZE = 1024,
};

typedef enum {
    DEFERRED_NOTHING,
    DEFERRED_WAITING,
    DEFERRED_PRINTED,
} DeferredState;

static const char *deferred_path;
static int deferred_error;
static atomic_int deferred_state;

void warning_print(const char *const parts[])
{
    char storage[LINE_SIZE];
    Buffer line = BUFFER_OVER(storage);

    buffer_add_text(&line, "vmon: ");
    for (; *parts != NULL; parts++)
        buffer_add_text(&line, *parts);
    buffer_add_char(&line, '\n');
    kernel_write_all(STDERR_FILENO, line.bytes, line.length);
}

void warning_defer_file_error(const char *path, int error_number)
{
    if (atomic_load(&deferred_state) != DEFERRED_NOTHING)
        return;
    deferred_path = path;
    deferred_error = error_number;
    atomic_store(&deferred_state, DEFERRED_WAITING);
}

/* strerror() is not signal-safe. */
static const char *describe(int error_number)
{
    switch (error_number) {
    case EACCES:
    case EPERM:
        return "permission denied";
    case EROFS:
        return "the file system is read-only";
    case ENOENT:
    case ENOTDIR:
        return "there is no such folder";
    case ENOSPC:
    case EDQUOT:
        return "the disk or the quota is full";
    case EFBIG:
        return "the limit on file sizes was reached";
    case ELOOP:
        return "it is a symbolic link";
    case EEXIST:
        return "it belongs to another process";
    case ENAMETOOLONG:
        return "the name is too long";
    default:
        return "the file system reported an error";
    }
}

void warning_print_deferred(void)
{
    int waiting = DEFERRED_WAITING;
    if (atomic_compare_exchange_strong(&deferred_state, &waiting, DEFERRED_PRINTED))
        warning_print((const char *[]){"cannot write ", deferred_path, ": ",
                                       describe(deferred_error), "; the program is not affected",
                                       NULL});
}
