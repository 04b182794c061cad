#include "collect/triggers/kept_event.h"

#include "collect/runtime/system/kernel.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/resource.h>

enum {
    HIGHEST_FIRST_NUMBER = 256,
};

/* We stay within the lower half of the numbers, so that the program does not run out of them. */
int kept_event_take(KeptEvent *event, int descriptor)
{
    *event = (KeptEvent){0};
    if (descriptor < 0)
        return -descriptor;

    struct rlimit limit = {0};
    KERNEL_CALL(SYS_prlimit64, 0, RLIMIT_NOFILE, 0, (long)&limit);
    rlim_t first =
        limit.rlim_cur / 4 < HIGHEST_FIRST_NUMBER ? limit.rlim_cur / 4 : HIGHEST_FIRST_NUMBER;
    int moved = (int)KERNEL_CALL(SYS_fcntl, descriptor, F_DUPFD_CLOEXEC, (long)first);
    kernel_close(descriptor);
    if (moved < 0 || (rlim_t)moved >= limit.rlim_cur / 2) {
        kernel_close(moved);
        return EMFILE;
    }

    event->descriptor = moved;
    KERNEL_CALL(SYS_ioctl, moved, PERF_EVENT_IOC_ID, (long)&event->id);
    return 0;
}

/* No other kind of file knows this request. */
static bool is_still_ours(const KeptEvent *event)
{
    uint64_t id = 0;
    return event->id != 0 &&
           KERNEL_CALL(SYS_ioctl, event->descriptor, PERF_EVENT_IOC_ID, (long)&id) == 0 &&
           id == event->id;
}

static bool read_whole(const KeptEvent *event, void *bytes, long size)
{
    return is_still_ours(event) &&
           KERNEL_CALL(SYS_read, event->descriptor, (long)bytes, size) == size;
}

bool kept_event_read(const KeptEvent *event, uint64_t *count)
{
    return read_whole(event, count, sizeof *count);
}

bool kept_event_read_with_times(const KeptEvent *event, KernelEventReading *reading)
{
    return read_whole(event, reading, sizeof *reading);
}

bool kept_event_control(const KeptEvent *event, unsigned long request, const void *argument)
{
    return is_still_ours(event) &&
           KERNEL_CALL(SYS_ioctl, event->descriptor, (long)request, (long)argument) == 0;
}

void kept_event_close(KeptEvent *event)
{
    if (is_still_ours(event))
        kernel_close(event->descriptor);
    *event = (KeptEvent){0};
}
