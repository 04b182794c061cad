#include "collect/procmon/readings.h"

#include "capture/proc_text.h"
#include "collect/runtime/kernel.h"

#include <sys/resource.h>

static const struct {
    const char *key;
    ProcmonColumn column;
} status_fields[] = {
    {"VmSize", PROCMON_VIRTUAL}, {"VmRSS", PROCMON_RESIDENT},   {"RssAnon", PROCMON_ANONYMOUS},
    {"RssFile", PROCMON_FILE},   {"RssShmem", PROCMON_SHARED},  {"VmHWM", PROCMON_PEAK},
    {"VmSwap", PROCMON_SWAP},    {"VmData", PROCMON_ALLOCATED}, {"Threads", PROCMON_THREADS},
};

static bool read_memory(ProcmonRow *row)
{
    /* Not /proc/self, which shows no memory once the first thread has ended. */
    char status[PROC_TEXT_SIZE];
    kernel_read_file("/proc/thread-self/status", status, sizeof status);

    for (size_t i = 0; i < sizeof status_fields / sizeof *status_fields; i++)
        proc_keyed_number(status, status_fields[i].key, &row->values[status_fields[i].column]);

    /* The scribe is not one of the program's threads. */
    if (row->values[PROCMON_THREADS] > 0)
        row->values[PROCMON_THREADS]--;
    return row->values[PROCMON_VIRTUAL] > 0;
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
}

bool readings_take(ProcmonRow *row)
{
    read_usage(row);
    return read_memory(row);
}
