#include "collect/runtime/warning.h"

#include "collect/runtime/collector.h"
#include "collect/runtime/system/kernel.h"
#include "format/escape.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LINE_SIZE = 1024,
};

typedef enum {
    FILE_ERROR_NONE,
    FILE_ERROR_PENDING,
    FILE_ERROR_PRINTED,
} FileErrorState;

static LARGE_VARIABLE char settings_storage[LINE_SIZE];
static Buffer settings_lines = {.bytes = settings_storage, .capacity = sizeof settings_storage};

static const char *failed_folder;
static const char *failed_name;
static int file_error;
static atomic_int file_error_state;

static struct stat first_stream;

void warning_note_stream(void)
{
    KERNEL_CALL(SYS_fstat, STDERR_FILENO, (long)&first_stream);
}

/* A program that has closed its standard error gets that number for its next file. */
static bool is_first_stream(void)
{
    struct stat stream = {0};
    return KERNEL_CALL(SYS_fstat, STDERR_FILENO, (long)&stream) == 0 &&
           stream.st_dev == first_stream.st_dev && stream.st_ino == first_stream.st_ino;
}

static void discard_signal(int number)
{
    uint64_t set = UINT64_C(1) << (number - 1);
    struct timespec at_once = {0};
    KERNEL_CALL(SYS_rt_sigtimedwait, (long)&set, 0, (long)&at_once, KERNEL_SIGNAL_SET_SIZE);
}

/* A pipe without a reader, or a file at the limit of its size, must not kill the program. */
static void print(const Buffer *lines)
{
    if (lines->length == 0 || !is_first_stream())
        return;

    uint64_t mask = kernel_block_signals();
    long result = kernel_write_all(STDERR_FILENO, lines->bytes, lines->length);
    if (result == -EPIPE || result == -EFBIG)
        discard_signal(result == -EPIPE ? SIGPIPE : SIGXFSZ);
    kernel_restore_signals(mask);
}

static void add_line(Buffer *buffer, const char *const parts[])
{
    buffer_add_text(buffer, library.name);
    buffer_add_text(buffer, ": ");
    for (; *parts != NULL; parts++)
        escape_add(buffer, *parts, strlen(*parts), "");
    buffer_add_char(buffer, '\n');
}

void warning_print_parts(const char *const parts[])
{
    char storage[LINE_SIZE];
    Buffer line = BUFFER_OVER(storage);
    add_line(&line, parts);
    print(&line);
}

void warning_print(const char *text)
{
    warning_print_parts((const char *[]){text, NULL});
}

void warning_note_bad_setting(const char *variable, const char *value)
{
    add_line(&settings_lines,
             (const char *[]){variable, "=", value,
                              " is not a whole number in range; using the default", NULL});
}

bool warning_has_settings(void)
{
    return settings_lines.length > 0;
}

void warning_forget_settings(void)
{
    buffer_clear(&settings_lines);
}

void warning_note_file_error(const char *folder, const char *name, int error_number)
{
    if (atomic_load(&file_error_state) != FILE_ERROR_NONE)
        return;
    failed_folder = folder;
    failed_name = name;
    file_error = error_number;
    atomic_store(&file_error_state, FILE_ERROR_PENDING);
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
        return "it is a link, or not a plain file";
    case EEXIST:
        return "it belongs to another process";
    case ENAMETOOLONG:
        return "the name is too long";
    default:
        return "the file system reported an error";
    }
}

void warning_print_pending(void)
{
    print(&settings_lines);
    warning_forget_settings();

    int pending = FILE_ERROR_PENDING;
    if (atomic_compare_exchange_strong(&file_error_state, &pending, FILE_ERROR_PRINTED))
        warning_print_parts((const char *[]){"cannot write ", failed_folder, "/", failed_name, ": ",
                                             describe(file_error), "; the program is not affected",
                                             NULL});
}
