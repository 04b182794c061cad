#include "collect/cpu/perf_source.h"

#include "collect/runtime/signals/shared_signal.h"
#include "collect/runtime/system/kernel.h"

#include <errno.h>
#include <sys/auxv.h>
#include <sys/mman.h>

/* A page of description, and one of records. Read-only, so the kernel never waits for us. */
static size_t mapping_size(void)
{
    return 2 * getauxval(AT_PAGESZ);
}

static int attach(PerfSource *source, int descriptor)
{
    *source = (PerfSource){0};
    if (descriptor < 0)
        return -descriptor;

    long address =
        KERNEL_CALL(SYS_mmap, 0, (long)mapping_size(), PROT_READ, MAP_SHARED, descriptor, 0);
    int error = address >= 0 ? 0 : ENOMEM;
    if (error == 0) {
        source->mapping = (const struct perf_event_mmap_page *)address;
        error = shared_signal_send_for(descriptor) ? 0 : EAGAIN;
    }
    if (error != 0)
        perf_source_stop(source);
    return error;
}

int perf_source_start(PerfSource *source, int descriptor)
{
    int error = attach(source, descriptor);
    kernel_close(descriptor);
    return error;
}

int perf_source_start_once(PerfSource *source, int descriptor)
{
    /* The limit must not be used up before there is a signal to send. */
    int error = attach(source, descriptor);
    if (error == 0)
        KERNEL_CALL(SYS_ioctl, descriptor, PERF_EVENT_IOC_REFRESH, 1);
    kernel_close(descriptor);
    return error;
}

void perf_source_stop(PerfSource *source)
{
    const void *mapping = source->mapping;
    source->mapping = NULL;
    if (mapping != NULL)
        KERNEL_CALL(SYS_munmap, (long)mapping, (long)mapping_size());
}

uint32_t perf_source_take(PerfSource *source)
{
    const struct perf_event_mmap_page *mapping = source->mapping;
    if (mapping == NULL)
        return 0;

    uint64_t next = source->seen_bytes;
    uint64_t end = __atomic_load_n(&mapping->data_head, __ATOMIC_ACQUIRE);
    source->seen_bytes = end;

    /* Overwritten records were nearly all samples, which are bare headers. */
    if (end - next > mapping->data_size)
        return (end - next) / sizeof(struct perf_event_header);

    const char *records = (const char *)mapping + mapping->data_offset;
    uint32_t count = 0;
    while (next < end) {
        const struct perf_event_header *record =
            (const void *)(records + next % mapping->data_size);
        count += record->type == PERF_RECORD_SAMPLE;
        source->was_throttled |= record->type == PERF_RECORD_THROTTLE;
        next += record->size > 0 ? record->size : sizeof *record;
    }
    return count;
}

/* The kernel brings both times up to date when it gives the event a counter, and changes `lock`. */
bool perf_source_was_multiplexed(const PerfSource *source)
{
    const volatile struct perf_event_mmap_page *mapping = source->mapping;
    if (mapping == NULL)
        return false;

    uint32_t lock = mapping->lock;
    KernelEventReading reading = {0, mapping->time_enabled, mapping->time_running};
    return mapping->lock == lock && kernel_event_was_multiplexed(&reading);
}
