#include "collect/monitor/killed_children.h"

#include "collect/runtime/identity.h"
#include "collect/runtime/output/output_file.h"
#include "collect/runtime/output/short_output.h"
#include "collect/runtime/output/writer_thread.h"
#include "collect/runtime/runtime.h"
#include "collect/runtime/system/kernel.h"
#include "format/procmon_writer.h"

#include <string.h>

enum {
    MAILBOX_COUNT =
        512,         /* Between two passes of the writer thread: a launcher's ranks on one host. */
    SIGNAL_BITS = 8, /* A pid has at most 22. */
};

/* A pid above a signal, or 0. */
static LARGE_VARIABLE atomic_uint mailboxes[MAILBOX_COUNT];
static atomic_bool has_mail;

void killed_children_note(pid_t child, int signal_number)
{
    if (!runtime_is_recording())
        return;

    for (size_t i = 0; i < MAILBOX_COUNT; i++) {
        unsigned empty = 0;
        if (atomic_compare_exchange_strong(&mailboxes[i], &empty,
                                           (unsigned)child << SIGNAL_BITS | signal_number))
            break;
    }
    atomic_store(&has_mail, true);

    /* A shell goes on to die of the same signal, before the writer thread's next pass. */
    writer_thread_await_pass();
}

void killed_children_forget(void)
{
    if (!atomic_exchange(&has_mail, false))
        return;
    for (size_t i = 0; i < MAILBOX_COUNT; i++)
        atomic_store(&mailboxes[i], 0);
}

/* Then it is that of an earlier process, whose pid the kernel has used again. */
static bool has_ending(const OutputFile *file)
{
    char end[64] = "";
    size_t size = file->opened.size < sizeof end ? file->opened.size : sizeof end - 1;
    kernel_read_at(file->descriptor, end, size, (off_t)(file->opened.size - size));
    return strstr(end, "# " PROCMON_KEY_EXIT_STATUS) != NULL ||
           strstr(end, "# " PROCMON_KEY_SIGNAL) != NULL;
}

/* A child that was not recorded has no file, and gets none. */
static void write_signal(uint32_t child, int signal_number)
{
    static LARGE_VARIABLE OutputFile file;
    char storage[NAME_MAX];
    Buffer text = BUFFER_OVER(storage);
    CaptureHeader process = identity()->process;
    process.pid = child;
    procmon_add_file_name(&text, &process);

    output_file_init(&file);
    int error = output_file_open_existing(&file, buffer_as_text(&text));
    buffer_clear(&text);
    procmon_add_signal(&text, signal_number);

    if (error == ENOENT || (error == 0 && has_ending(&file)))
        short_output_add_for_child(child, text.bytes, text.length);
    else if (error == 0 && file.opened.is_plain)
        output_file_write(&file, text.bytes, text.length);
    output_file_close(&file);
}

void killed_children_write(void)
{
    if (!atomic_exchange(&has_mail, false))
        return;

    for (size_t i = 0; i < MAILBOX_COUNT; i++) {
        unsigned mail = atomic_exchange(&mailboxes[i], 0);
        if (mail != 0)
            write_signal(mail >> SIGNAL_BITS, (int)(mail % (1 << SIGNAL_BITS)));
    }
}
