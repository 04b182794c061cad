#include "capture/procmon_format.h"

const ProcmonColumnInfo procmon_columns[PROCMON_COLUMN_COUNT] = {
    [PROCMON_TIME] = {"time_s", PROCMON_UNIT_SECONDS, "seconds since the process started"},
    [PROCMON_VIRTUAL] = {"virtual_kib", PROCMON_UNIT_KIB, "address space"},
    [PROCMON_RESIDENT] = {"rss_kib", PROCMON_UNIT_KIB, "resident memory, the next three together"},
    [PROCMON_ANONYMOUS] = {"anon_kib", PROCMON_UNIT_KIB, "resident heap and stacks"},
    [PROCMON_FILE] = {"file_kib", PROCMON_UNIT_KIB, "resident code and mapped files"},
    [PROCMON_SHARED] = {"shared_kib", PROCMON_UNIT_KIB, "resident shared memory"},
    [PROCMON_PEAK] = {"peak_kib", PROCMON_UNIT_KIB, "most resident memory so far, between rows too"},
    [PROCMON_SWAP] = {"swap_kib", PROCMON_UNIT_KIB, "memory swapped out"},
    [PROCMON_ALLOCATED] = {"allocated_kib", PROCMON_UNIT_KIB, "writable private memory, touched or not"},
    [PROCMON_USER_TIME] = {"user_s", PROCMON_UNIT_SECONDS, "CPU time in the program so far"},
    [PROCMON_SYSTEM_TIME] = {"system_s", PROCMON_UNIT_SECONDS, "CPU time in the kernel so far"},
    [PROCMON_THREADS] = {"threads", PROCMON_UNIT_COUNT, "the program's threads"},
    [PROCMON_MINOR_FAULTS] = {"minor_faults", PROCMON_UNIT_COUNT,
                              "page faults served from memory so far"},
    [PROCMON_MAJOR_FAULTS] = {"major_faults", PROCMON_UNIT_COUNT,
                              "page faults served from disk so far"},
    [PROCMON_VOLUNTARY_SWITCHES] = {"voluntary_switches", PROCMON_UNIT_COUNT,
                                    "times a thread has waited so far"},
    [PROCMON_FORCED_SWITCHES] = {"forced_switches", PROCMON_UNIT_COUNT,
                                 "times a thread was preempted so far"},
};
