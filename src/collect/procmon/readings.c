#include "collect/procmon/readings.h"

#include "capture/proc_row.h"
#include "capture/proc_text.h"
#include "collect/runtime/identity.h"
#include "collect/runtime/kernel.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/resource.h>

enum {
    SHORT_TEXT_SIZE = 512,
    BYTES_READ = 0, /* Indexes into IoCounts. */
    READ_CALLS = PROCMON_READ_CALLS - PROCMON_READ_BYTES,
};

static uint64_t microseconds_per_tick;
static IoAccount io_account;
static long reaped_faults;
static DiskWaitEstimate disk_wait;
static _Atomic uint64_t ended_threads_io[IO_COUNT_COUNT];

void readings_reset(void)
{
    microseconds_per_tick = MICROSECONDS_PER_SECOND / getauxval(AT_CLKTCK);
    io_account = (IoAccount){0};
    disk_wait = (DiskWaitEstimate){0};
    for (size_t i = 0; i < IO_COUNT_COUNT; i++)
        atomic_store(&ended_threads_io[i], 0);

    /* The scribe of the program before an exec has left its I/O behind, as a child would. */
    reaped_faults = identity()->is_fork ? 0 : -1;
}

static bool read_memory(ProcmonRow *row)
{
    /* Not /proc/self, which shows no memory once the first thread has ended. */
    char status[PROC_TEXT_SIZE];
    kernel_read_file("/proc/thread-self/status", status, sizeof status);
    if (!proc_row_read_status(row, status))
        return false;

    /* The scribe is not one of the program's threads. */
    row->values[PROCMON_THREADS]--;
    return true;
}

static void read_usage(ProcmonRow *row)
{
    struct rusage process = {0};
    struct rusage scribe = {0};
    KERNEL_CALL(SYS_getrusage, RUSAGE_THREAD, (long)&scribe);
    KERNEL_CALL(SYS_getrusage, RUSAGE_SELF, (long)&process);

    row->values[PROCMON_USER_TIME] = microseconds_of(process.ru_utime);
    row->values[PROCMON_SYSTEM_TIME] = microseconds_of(process.ru_stime);
    row->values[PROCMON_MINOR_FAULTS] = process.ru_minflt;
    row->values[PROCMON_MAJOR_FAULTS] = process.ru_majflt;
    row->values[PROCMON_VOLUNTARY_SWITCHES] = process.ru_nvcsw - scribe.ru_nvcsw;
    row->values[PROCMON_FORCED_SWITCHES] = process.ru_nivcsw - scribe.ru_nivcsw;

    char stat[PROC_TEXT_SIZE];
    char schedstat[SHORT_TEXT_SIZE];
    kernel_read_file("/proc/self/stat", stat, sizeof stat);
    kernel_read_file("/proc/self/schedstat", schedstat, sizeof schedstat);
    proc_row_read_waits(row, &disk_wait, stat, schedstat, microseconds_per_tick);
}

/* Returns the size of the file. */
static size_t add_io_file(IoCounts *counts, const char *path)
{
    char text[SHORT_TEXT_SIZE];
    size_t size = kernel_read_file(path, text, sizeof text);
    io_counts_add(counts, text);
    return size;
}

static void add_thread_io(IoCounts *counts, const char *tid)
{
    char storage[SHORT_TEXT_SIZE];
    Buffer path = BUFFER_OVER(storage);
    buffer_add_text(&path, "/proc/self/task/");
    buffer_add_text(&path, tid);
    buffer_add_text(&path, "/io");
    add_io_file(counts, buffer_as_text(&path));
}

void readings_note_thread_end(void)
{
    /* The first thread stays listed until the process ends. */
    if (kernel_tid() == kernel_pid())
        return;

    IoCounts counts = {0};
    add_io_file(&counts, "/proc/thread-self/io");
    for (size_t i = 0; i < IO_COUNT_COUNT; i++)
        atomic_fetch_add(&ended_threads_io[i], counts.values[i]);
}

static IoCounts sum_threads(void)
{
    _Alignas(struct dirent64) char entries[PROC_TEXT_SIZE] = {0};
    int folder = kernel_open("/proc/self/task", O_RDONLY | O_DIRECTORY);
    uint64_t scribe = (uint64_t)kernel_tid();
    IoCounts sum = {0};
    long size = 0;

    for (size_t i = 0; i < IO_COUNT_COUNT; i++)
        sum.values[i] = atomic_load(&ended_threads_io[i]);

    while ((size = KERNEL_CALL(SYS_getdents64, folder, (long)entries, sizeof entries)) > 0) {
        for (long offset = 0; offset < size;) {
            const struct dirent64 *entry = (const struct dirent64 *)(entries + offset);
            uint64_t tid = proc_number(entry->d_name);
            if (tid != 0 && tid != scribe)
                add_thread_io(&sum, entry->d_name);
            offset += entry->d_reclen;
        }
    }
    kernel_close(folder);
    return sum;
}

/* Every child has had page faults, so this grows whenever one is reaped. */
static long count_reaped_faults(void)
{
    struct rusage children = {0};
    KERNEL_CALL(SYS_getrusage, RUSAGE_CHILDREN, (long)&children);
    return children.ru_minflt;
}

static void read_io(ProcmonRow *row)
{
    long faults_before = count_reaped_faults();
    IoCounts scribe = {0};
    IoCounts whole = {0};

    /* The first of these two reads is counted in the second, but not in itself. */
    size_t size = add_io_file(&scribe, "/proc/thread-self/io");
    scribe.values[BYTES_READ] += size;
    scribe.values[READ_CALLS]++;
    add_io_file(&whole, "/proc/self/io");
    io_counts_subtract(&whole, &scribe);

    bool has_reaped = count_reaped_faults() != reaped_faults;
    IoCounts threads = has_reaped ? sum_threads() : (IoCounts){0};
    io_account_update(&io_account, &whole, has_reaped ? &threads : NULL, row);
    reaped_faults = faults_before;
}

bool readings_take(ProcmonRow *row)
{
    read_usage(row);
    read_io(row);
    return read_memory(row);
}
