#include "collect/trigger/kept_event.h"

#include "collect/runtime/kernel.h"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>

enum {
    LOWEST_WANTED_DESCRIPTOR = 256,
};

KeptEvent kept_event_from(int descriptor)
{
    KeptEvent event = {
        (int)KERNEL_CALL(SYS_fcntl, descriptor, F_DUPFD_CLOEXEC, LOWEST_WANTED_DESCRIPTOR)};
    if (event.descriptor < 0)
        event.descriptor = descriptor;
    else
        kernel_close(descriptor);

    KERNEL_CALL(SYS_ioctl, event.descriptor, PERF_EVENT_IOC_ID, (long)&event.id);
    return event;
}

/* No other kind of file knows this request. */
static bool is_still_ours(const KeptEvent *event)
{
    uint64_t id = 0;
    return event->id != 0 &&
           KERNEL_CALL(SYS_ioctl, event->descriptor, PERF_EVENT_IOC_ID, (long)&id) == 0 &&
           id == event->id;
}

bool kept_event_read(const KeptEvent *event, uint64_t *count)
{
    return is_still_ours(event) &&
           KERNEL_CALL(SYS_read, event->descriptor, (long)count, sizeof *count) == sizeof *count;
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
