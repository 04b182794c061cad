#include "apps/vmon/fatal_signal.h"

#include "apps/vmon/proc.h"
#include "format/procmon_writer.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

void fatal_signal_note(const char *folder, pid_t pid, int signal_number)
{
    char storage[NAME_MAX];
    Buffer text = BUFFER_OVER(storage);
    CaptureHeader process = {.pid = pid};
    proc_name_host(&process);
    procmon_add_file_name(&text, &process);

    g_autofree char *path = g_build_filename(folder, buffer_as_text(&text), NULL);
    int file = open(path, O_WRONLY | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return;

    struct stat status;
    buffer_clear(&text);
    procmon_add_signal(&text, signal_number);
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink == 1) {
        G_GNUC_UNUSED gssize written = write(file, text.bytes, text.length);
    }
    close(file);
}
