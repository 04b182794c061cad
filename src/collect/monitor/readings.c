#include "collect/monitor/readings.h"

#include "collect/runtime/identity.h"
#include "collect/runtime/process_status.h"
#include "collect/runtime/system/folder.h"
#include "collect/runtime/system/kernel.h"
#include "format/proc_row.h"
#include "format/proc_text.h"
#include "format/shared_pages.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/resource.h>

#define THREADS_FOLDER "/proc/self/task/"

enum {
    SHORT_TEXT_SIZE = 512,
    BYTES_READ = 0, /* Indexes into IoCounts. */
    READ_CALLS = PROCMON_READ_CALLS - PROCMON_READ_BYTES,
};

typedef enum {
    SOURCE_STAT,
    SOURCE_SCHEDSTAT,
    SOURCE_WRITER_THREAD_IO,
    SOURCE_IO,
    SOURCE_COUNT,
} Source;

/* Kept open, since finding a file in /proc costs more than reading it. */
static int descriptors[SOURCE_COUNT];

static uint64_t microseconds_per_tick;
static IoAccount io_account;
static long reaped_faults;
static DiskWaitEstimate disk_wait;
static CpuWaitAccount cpu_wait;
static SharedPages shared_pages;
static atomic_bool has_forked;
static _Atomic uint64_t ended_threads_io[IO_COUNT_COUNT];

void readings_forget_files(void)
{
    for (int source = 0; source < SOURCE_COUNT; source++)
        descriptors[source] = -1;
}

static size_t read_source(Source source, char *text, size_t capacity)
{
    static const char *const paths[SOURCE_COUNT] = {
        [SOURCE_STAT] = "/proc/self/stat",
        [SOURCE_SCHEDSTAT] = "/proc/self/schedstat",
        [SOURCE_WRITER_THREAD_IO] = "/proc/thread-self/io",
        [SOURCE_IO] = "/proc/self/io",
    };

    if (descriptors[source] < 0)
        descriptors[source] = kernel_open(paths[source], O_RDONLY);
    return kernel_read_text(descriptors[source], text, capacity);
}

static void note_fork(void)
{
    has_forked = true;
}

void readings_reset(void)
{
    if (!identity()->is_fork)
        pthread_atfork(NULL, note_fork, NULL);
    has_forked = false;
    shared_pages = (SharedPages){.shares_all = identity()->is_fork};

    readings_forget_files();
    microseconds_per_tick = MICROSECONDS_PER_SECOND / getauxval(AT_CLKTCK);
    io_account = (IoAccount){0};
    disk_wait = (DiskWaitEstimate){0};
    cpu_wait = (CpuWaitAccount){0};
    for (size_t i = 0; i < IO_COUNT_COUNT; i++)
        atomic_store(&ended_threads_io[i], 0);

    /* The writer thread of the program before an exec has left its I/O behind, as a child would. */
    reaped_faults = identity()->is_fork ? 0 : -1;
}

static bool read_memory(ProcmonRow *row)
{
    if (!proc_row_read_status(row, process_status()))
        return false;

    /* The writer thread is not one of the program's threads. */
    row->values[PROCMON_THREADS]--;
    return true;
}

static void read_shared_pages(ProcmonRow *row)
{
    shared_pages.has_forked |= atomic_exchange(&has_forked, false);

    if (shared_pages_are_due(&shared_pages, row)) {
        char rollup[PROC_TEXT_SIZE];
        uint64_t start_ns = kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID);
        kernel_read_file("/proc/thread-self/smaps_rollup", rollup, sizeof rollup);
        shared_pages_update(&shared_pages, row, rollup,
                            (kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns) / 1000);
    }
    shared_pages_fill(&shared_pages, row);
}

static void read_usage(ProcmonRow *row)
{
    struct rusage process = {0};
    struct rusage writer_thread = {0};
    KERNEL_CALL(SYS_getrusage, RUSAGE_THREAD, (long)&writer_thread);
    KERNEL_CALL(SYS_getrusage, RUSAGE_SELF, (long)&process);

    row->values[PROCMON_USER_TIME] = microseconds_of(process.ru_utime);
    row->values[PROCMON_SYSTEM_TIME] = microseconds_of(process.ru_stime);
    row->values[PROCMON_MINOR_FAULTS] = process.ru_minflt;
    row->values[PROCMON_MAJOR_FAULTS] = process.ru_majflt;
    row->values[PROCMON_VOLUNTARY_SWITCHES] = process.ru_nvcsw - writer_thread.ru_nvcsw;
    row->values[PROCMON_FORCED_SWITCHES] = process.ru_nivcsw - writer_thread.ru_nivcsw;

    char stat[PROC_TEXT_SIZE];
    char schedstat[SHORT_TEXT_SIZE];
    read_source(SOURCE_STAT, stat, sizeof stat);
    read_source(SOURCE_SCHEDSTAT, schedstat, sizeof schedstat);
    proc_row_read_waits(row, &disk_wait, stat, schedstat, microseconds_per_tick);
}

void readings_note_thread_end(void)
{
    /* The first thread stays listed until the process ends. */
    if (kernel_tid() == kernel_pid())
        return;

    IoCounts counts = {0};
    char text[SHORT_TEXT_SIZE];
    kernel_read_file("/proc/thread-self/io", text, sizeof text);
    io_counts_add(&counts, text);
    for (size_t i = 0; i < IO_COUNT_COUNT; i++)
        atomic_fetch_add(&ended_threads_io[i], counts.values[i]);
}

static void read_file_of_thread(uint64_t tid, const char *name, char text[SHORT_TEXT_SIZE])
{
    char storage[SHORT_TEXT_SIZE];
    Buffer path = BUFFER_OVER(storage);
    buffer_add_text(&path, THREADS_FOLDER);
    buffer_add_decimal(&path, tid);
    buffer_add_char(&path, '/');
    buffer_add_text(&path, name);
    kernel_read_file(buffer_as_text(&path), text, SHORT_TEXT_SIZE);
}

/* 0 for the writer thread, and for "." and "..". */
static uint64_t tid_of_entry(const char *name)
{
    uint64_t tid = proc_number(name);
    return tid != (uint64_t)kernel_tid() ? tid : 0;
}

static bool add_io_of_thread(uint64_t tid, IoCounts *sum)
{
    char text[SHORT_TEXT_SIZE];
    read_file_of_thread(tid, "io", text);
    io_counts_add(sum, text);
    return text[0] != '\0';
}

static bool add_thread_io(const char *entry, void *sum)
{
    uint64_t tid = tid_of_entry(entry);
    if (tid != 0)
        add_io_of_thread(tid, sum);
    return true;
}

static IoCounts sum_threads(uint64_t thread_count)
{
    IoCounts sum = {0};
    for (size_t i = 0; i < IO_COUNT_COUNT; i++)
        sum.values[i] = atomic_load(&ended_threads_io[i]);

    /* The first thread is counted even after it has ended. In a pid namespace, /proc may know it by
     * another number. */
    if (thread_count != 1 || !add_io_of_thread(identity()->process.pid, &sum))
        folder_visit(THREADS_FOLDER, add_thread_io, &sum);
    return sum;
}

static bool add_thread_wait(const char *entry, void *sum_ns)
{
    uint64_t tid = tid_of_entry(entry);
    if (tid != 0 && tid != identity()->process.pid) {
        char text[SHORT_TEXT_SIZE];
        read_file_of_thread(tid, "schedstat", text);
        *(uint64_t *)sum_ns += proc_second_number(text);
    }
    return true;
}

static void add_other_threads_waits(ProcmonRow *row)
{
    if (cpu_wait_account_is_due(&cpu_wait, row)) {
        uint64_t live_ns = 0;
        folder_visit(THREADS_FOLDER, add_thread_wait, &live_ns);
        cpu_wait_account_update(&cpu_wait, live_ns);
    }
    row->values[PROCMON_CPU_WAIT] += cpu_wait.microseconds;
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
    IoCounts writer_thread = {0};
    IoCounts whole = {0};

    /* The first of these two reads is counted in the second, but not in itself. */
    char text[SHORT_TEXT_SIZE];
    writer_thread.values[BYTES_READ] = read_source(SOURCE_WRITER_THREAD_IO, text, sizeof text);
    writer_thread.values[READ_CALLS] = 1;
    io_counts_add(&writer_thread, text);
    read_source(SOURCE_IO, text, sizeof text);
    io_counts_add(&whole, text);
    io_counts_subtract(&whole, &writer_thread);

    bool has_reaped = count_reaped_faults() != reaped_faults;
    IoCounts threads = has_reaped ? sum_threads(row->values[PROCMON_THREADS]) : (IoCounts){0};
    io_account_update(&io_account, &whole, has_reaped ? &threads : NULL, row);
    reaped_faults = faults_before;
}

bool readings_take(ProcmonRow *row)
{
    read_usage(row);
    if (!read_memory(row))
        return false;
    read_io(row);
    read_shared_pages(row);
    add_other_threads_waits(row);
    return true;
}
