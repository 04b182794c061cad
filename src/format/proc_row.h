/* Fills a procmon row from the text of /proc files, read from inside the process or from outside.
 * Signal-safe. */
#pragma once

#include "format/procmon_writer.h"

/* Sizes and threads. False for a process that has no memory left, such as a zombie. */
bool proc_row_read_status(ProcmonRow *row, const char *status);

/* Most kernels keep no account of disk waits. Then a thread that is found in uninterruptible sleep,
 * as on a disk or NFS, is taken to have been there since the last look. */
typedef struct {
    uint64_t last_time;
    uint64_t microseconds;
} DiskWaitEstimate;

/* The waits for a disk and for a CPU, of the first thread only. The row must have its time. */
void proc_row_read_waits(ProcmonRow *row, DiskWaitEstimate *estimate, const char *stat,
                         const char *schedstat, uint64_t microseconds_per_tick);

/* The other threads' waits for a CPU take a file each to read. So that is done seldom, unless the
 * process runs for only a part of the time, and would seem to sleep for the rest. */
typedef struct {
    uint64_t last_time;
    uint64_t last_cpu_time;
    uint64_t summed_at;
    uint64_t live_microseconds;
    uint64_t microseconds;
} CpuWaitAccount;

/* Once for each row, which must be complete otherwise. */
bool cpu_wait_account_is_due(CpuWaitAccount *account, const ProcmonRow *row);

/* `live_ns` is the sum over the other threads that are alive. */
void cpu_wait_account_update(CpuWaitAccount *account, uint64_t live_ns);

enum {
    IO_COUNT_COUNT = PROCMON_DISK_WRITE_BYTES - PROCMON_READ_BYTES + 1,
};

/* In the order of the columns. */
typedef struct {
    uint64_t values[IO_COUNT_COUNT];
} IoCounts;

void io_counts_add(IoCounts *counts, const char *io_text);

/* Never goes below zero. */
void io_counts_subtract(IoCounts *counts, const IoCounts *part);

/* When a process reaps a child, the kernel adds the child's I/O to its own, and a job's total would
 * count it twice. The threads' counters leave children out, but are dearer to read.
 * So the children's part is worked out anew, from the threads, whenever one has been reaped. */
typedef struct {
    IoCounts own;
    IoCounts children;
} IoAccount;

/* `threads` is NULL if no child has been reaped since the last call. */
void io_account_update(IoAccount *account, const IoCounts *whole, const IoCounts *threads,
                       ProcmonRow *row);
