#include "format/proc_row.h"

#include "format/proc_text.h"

enum {
    /* Microseconds between sums, for each thread. Reading one's file takes about ten. */
    SHORT_PAUSE_PER_THREAD = 2000,
    LONG_PAUSE_PER_THREAD = 50000,
    ASLEEP_BELOW_PERCENT = 1,
    THREADS_PER_OWN_PERCENT = 32, /* Watching many threads takes CPU time itself, in bursts. */
    BUSY_FROM_PERCENT = 95,
};

bool proc_row_read_status(ProcmonRow *row, const char *status)
{
    static const struct {
        const char *key;
        ProcmonColumn column;
    } fields[] = {
        {"VmSize", PROCMON_VIRTUAL}, {"VmRSS", PROCMON_RESIDENT},    {"RssAnon", PROCMON_ANONYMOUS},
        {"RssFile", PROCMON_FILE},   {"RssShmem", PROCMON_SHARED},   {"VmHWM", PROCMON_PEAK},
        {"VmSwap", PROCMON_SWAP},    {"VmData", PROCMON_ALLOCATED},  {"Threads", PROCMON_THREADS},
        {"VmStk", PROCMON_STACK},    {"HugetlbPages", PROCMON_HUGE},
    };

    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        proc_keyed_number(status, fields[i].key, &row->values[fields[i].column]);
    return row->values[PROCMON_VIRTUAL] > 0;
}

void proc_row_read_waits(ProcmonRow *row, DiskWaitEstimate *estimate, const char *stat,
                         const char *schedstat, uint64_t microseconds_per_tick)
{
    uint64_t time = row->values[PROCMON_TIME];
    if (estimate->last_time > 0 && *proc_stat_field(stat, PROC_STAT_STATE) == 'D')
        estimate->microseconds += time - estimate->last_time;
    estimate->last_time = time;

    uint64_t counted = proc_stat_number(stat, PROC_STAT_DISK_WAIT_TICKS) * microseconds_per_tick;
    row->values[PROCMON_DISK_WAIT] =
        counted > estimate->microseconds ? counted : estimate->microseconds;
    row->values[PROCMON_CPU_WAIT] = proc_second_number(schedstat) / 1000;
}

bool cpu_wait_account_is_due(CpuWaitAccount *account, const ProcmonRow *row)
{
    uint64_t time = row->values[PROCMON_TIME];
    uint64_t cpu_time = row->values[PROCMON_USER_TIME] + row->values[PROCMON_SYSTEM_TIME];
    uint64_t percent = 100 * (cpu_time - account->last_cpu_time) / (time - account->last_time + 1);
    account->last_time = time;
    account->last_cpu_time = cpu_time;

    uint64_t threads = row->values[PROCMON_THREADS];
    bool may_be_crowded = percent >= ASLEEP_BELOW_PERCENT + threads / THREADS_PER_OWN_PERCENT &&
                          percent < BUSY_FROM_PERCENT;
    uint64_t pause = may_be_crowded ? SHORT_PAUSE_PER_THREAD : LONG_PAUSE_PER_THREAD;
    return threads > 1 && time - account->summed_at >= threads * pause;
}

/* A thread that has ended takes its waits with it, and what was seen of them stays. */
void cpu_wait_account_update(CpuWaitAccount *account, uint64_t live_ns)
{
    uint64_t live = live_ns / 1000;
    if (live > account->live_microseconds)
        account->microseconds += live - account->live_microseconds;
    account->live_microseconds = live;
    account->summed_at = account->last_time;
}

void io_counts_add(IoCounts *counts, const char *io_text)
{
    static const char *const keys[IO_COUNT_COUNT] = {"rchar", "wchar",      "syscr",
                                                     "syscw", "read_bytes", "write_bytes"};

    for (size_t i = 0; i < IO_COUNT_COUNT; i++) {
        uint64_t value = 0;
        proc_keyed_number(io_text, keys[i], &value);
        counts->values[i] += value;
    }
}

void io_counts_subtract(IoCounts *counts, const IoCounts *part)
{
    for (size_t i = 0; i < IO_COUNT_COUNT; i++)
        counts->values[i] -=
            part->values[i] < counts->values[i] ? part->values[i] : counts->values[i];
}

static void raise_to(IoCounts *counts, const IoCounts *at_least)
{
    for (size_t i = 0; i < IO_COUNT_COUNT; i++) {
        if (counts->values[i] < at_least->values[i])
            counts->values[i] = at_least->values[i];
    }
}

void io_account_update(IoAccount *account, const IoCounts *whole, const IoCounts *threads,
                       ProcmonRow *row)
{
    if (threads != NULL) {
        raise_to(&account->own, threads);
        account->children = *whole;
        io_counts_subtract(&account->children, &account->own);
    }

    IoCounts own = *whole;
    io_counts_subtract(&own, &account->children);
    raise_to(&account->own, &own);

    for (size_t i = 0; i < IO_COUNT_COUNT; i++)
        row->values[PROCMON_READ_BYTES + i] = account->own.values[i];
}
