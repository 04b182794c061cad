#include "collect/io/descriptors.h"

#include "collect/runtime/runtime.h"
#include "collect/runtime/system/kernel.h"
#include "collect/runtime/system/slot_pool.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>

enum {
    MOST_DESCRIPTORS = 1 << 20,
};

/* Too large for the stack of a small thread. */
typedef struct {
    Slot slot;
    char path[PATH_MAX];
} Scratch;

static _Atomic(FileEntry *) *files;
static atomic_uint descriptor_limit; /* One above the highest that was ever looked up. */
static SlotPool scratches = {.block_size = sizeof(Scratch)};

bool descriptors_start(void)
{
    if (files == NULL)
        files = kernel_reserve(MOST_DESCRIPTORS * sizeof *files);
    return files != NULL;
}

uint64_t descriptors_clock(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return nanoseconds_of(now);
}

/* NULL for what is better known by its path. */
static const char *name_of_stream(int descriptor, mode_t mode)
{
    static const char *const standard[] = {"<stdin>", "<stdout>", "<stderr>"};

    if (S_ISREG(mode))
        return NULL;
    if (descriptor < 3)
        return standard[descriptor];
    if (S_ISSOCK(mode))
        return "<sockets>";
    return S_ISFIFO(mode) ? "<pipes>" : NULL;
}

static FileEntry *find_by_path(int descriptor)
{
    Scratch *scratch = (Scratch *)slot_pool_take(&scratches);
    if (scratch == NULL)
        return NULL;

    size_t length = kernel_read_descriptor_path(descriptor, scratch->path, sizeof scratch->path);
    FileEntry *entry = length > 0 ? file_table_find_or_add(scratch->path) : NULL;
    slot_release(&scratch->slot);
    return entry;
}

static unsigned access_of(int descriptor)
{
    long flags = KERNEL_CALL(SYS_fcntl, descriptor, F_GETFL);
    unsigned access = flags & O_APPEND ? CAPTURE_ACCESS_APPEND : 0;

    if ((flags & O_ACCMODE) != O_WRONLY)
        access |= CAPTURE_ACCESS_READ;
    if ((flags & O_ACCMODE) != O_RDONLY)
        access |= CAPTURE_ACCESS_WRITE;
    return access;
}

static void raise_limit(unsigned above)
{
    unsigned limit = atomic_load(&descriptor_limit);
    while (limit <= above && !atomic_compare_exchange_weak(&descriptor_limit, &limit, above + 1))
        continue;
}

static FileEntry *look_up(int descriptor)
{
    /* The child of a vfork has other descriptors, but writes to this same table. */
    struct stat status = {0};
    if (!runtime_is_recording() || KERNEL_CALL(SYS_fstat, descriptor, (long)&status) != 0)
        return NULL;

    const char *name = name_of_stream(descriptor, status.st_mode);
    FileEntry *entry = name != NULL ? file_table_find_or_add(name) : find_by_path(descriptor);
    if (entry == NULL)
        return NULL;

    atomic_fetch_or(&entry->access, access_of(descriptor));
    if (S_ISREG(status.st_mode))
        file_entry_note_size(entry, (uint64_t)status.st_size);
    raise_limit(descriptor);
    atomic_store(&files[descriptor], entry);
    return entry;
}

static bool is_in_table(int descriptor)
{
    return files != NULL && descriptor >= 0 && descriptor < MOST_DESCRIPTORS;
}

ssize_t descriptors_charge(int descriptor, CaptureDirection direction, uint64_t start,
                           ssize_t result)
{
    if (!is_in_table(descriptor))
        return result;

    uint64_t elapsed = descriptors_clock() - start;
    FileEntry *entry = atomic_load(&files[descriptor]);
    if (entry == NULL)
        entry = look_up(descriptor);
    if (entry == NULL)
        return result;

    FileTraffic *traffic = &entry->traffic[direction];
    atomic_fetch_add(&traffic->bytes, result > 0 ? (uint64_t)result : 0);
    atomic_fetch_add(&traffic->calls, 1);
    atomic_fetch_add(&traffic->nanoseconds, elapsed);
    atomic_store(&entry->has_news, true);
    return result;
}

void descriptors_measure(int descriptor)
{
    FileEntry *entry = is_in_table(descriptor) ? atomic_load(&files[descriptor]) : NULL;
    struct stat status = {0};

    if (entry != NULL && runtime_is_recording() &&
        KERNEL_CALL(SYS_fstat, descriptor, (long)&status) == 0 && S_ISREG(status.st_mode))
        file_entry_note_size(entry, (uint64_t)status.st_size);
}

void descriptors_measure_all(void)
{
    for (unsigned descriptor = 0; descriptor < atomic_load(&descriptor_limit); descriptor++)
        descriptors_measure((int)descriptor);
}

void descriptors_forget(unsigned first, unsigned last)
{
    for (unsigned next = first; next <= last && next < atomic_load(&descriptor_limit); next++) {
        descriptors_measure((int)next);
        atomic_store(&files[next], NULL);
    }
}
