#include "collect/runtime/process_status.h"

#include "collect/runtime/system/kernel.h"
#include "format/proc_text.h"

#include <fcntl.h>

static LARGE_VARIABLE char text[PROC_STATUS_SIZE];
static int descriptor;
static bool was_read;

void process_status_reset(void)
{
    descriptor = -1;
    was_read = false;
}

const char *process_status(void)
{
    /* /proc/self/status would show no memory once the first thread has ended. */
    if (descriptor < 0)
        descriptor = kernel_open("/proc/thread-self/status", O_RDONLY);
    if (!was_read)
        kernel_read_text(descriptor, text, sizeof text);
    was_read = true;
    return text;
}

bool process_status_was_read(void)
{
    return was_read;
}

void process_status_end_pass(const WriterPass *pass)
{
    was_read = false;
    if (pass->kind != PASS_PERIODIC)
        descriptor = -1;
}
