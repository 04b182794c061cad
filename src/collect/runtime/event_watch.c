#include "collect/runtime/event_watch.h"

#include "collect/runtime/collector.h"
#include "collect/runtime/system/kernel.h"

#include <string.h>
#include <sys/ioctl.h>

static THREAD_LOCAL EventWatch *current;

/* 0 for any other kind of file. */
static uint64_t id_of(int descriptor)
{
    uint64_t id = 0;
    KERNEL_CALL(SYS_ioctl, descriptor, PERF_EVENT_IOC_ID, (long)&id);
    return id;
}

static void drop_closed(EventWatch *watch)
{
    size_t count = watch->count;
    watch->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (id_of(watch->descriptors[i]) != watch->ids[i])
            continue;
        watch->descriptors[watch->count] = watch->descriptors[i];
        watch->ids[watch->count++] = watch->ids[i];
    }
}

void event_watch_begin(EventWatch *watch)
{
    *watch = (EventWatch){0};
    current = watch;
}

void event_watch_end(void)
{
    drop_closed(current);
    current = NULL;
}

void event_watch_note(const struct perf_event_attr *attributes, int descriptor)
{
    if (current == NULL)
        return;

    if (attributes->sample_period != 0) {
        size_t size = attributes->size > 0 ? attributes->size : PERF_ATTR_SIZE_VER0;
        current->overflowing = (struct perf_event_attr){0};
        memcpy(&current->overflowing, attributes,
               size < sizeof *attributes ? size : sizeof *attributes);
    }

    drop_closed(current);
    if (current->count < EVENT_WATCH_CAPACITY) {
        current->descriptors[current->count] = descriptor;
        current->ids[current->count++] = id_of(descriptor);
    }
}

bool event_watch_all_are_open(const EventWatch *watch)
{
    for (size_t i = 0; i < watch->count; i++) {
        if (id_of(watch->descriptors[i]) != watch->ids[i])
            return false;
    }
    return true;
}
