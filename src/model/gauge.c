#include "model/gauge.h"

#include <glib/gi18n.h>

static const struct {
    const char *name;
    const char *title;
    Unit unit;
} gauges[GAUGE_COUNT] = {
    [GAUGE_RESIDENT] = {"rss", N_("Resident memory"), UNIT_BYTES},
    [GAUGE_ANONYMOUS] = {"anon", N_("Resident heap and stacks"), UNIT_BYTES},
    [GAUGE_FILE_BACKED] = {"file", N_("Resident code and files"), UNIT_BYTES},
    [GAUGE_SHARED] = {"shared", N_("Resident shared memory"), UNIT_BYTES},
    [GAUGE_PEAK] = {"peak", N_("Peak resident memory"), UNIT_BYTES},
    [GAUGE_SWAP] = {"swap", N_("Swapped-out memory"), UNIT_BYTES},
    [GAUGE_ALLOCATED] = {"allocated", N_("Allocated memory"), UNIT_BYTES},
    [GAUGE_PROPORTIONAL] = {"pss", N_("Own share of resident memory"), UNIT_BYTES},
    [GAUGE_STACK] = {"stack", N_("Main stack"), UNIT_BYTES},
    [GAUGE_HUGE] = {"hugetlb", N_("Reserved huge pages"), UNIT_BYTES},
    [GAUGE_VIRTUAL] = {"virtual", N_("Virtual size"), UNIT_BYTES},
    [GAUGE_USER_TIME] = {"user", N_("User CPU time"), UNIT_SECONDS},
    [GAUGE_SYSTEM_TIME] = {"system", N_("System CPU time"), UNIT_SECONDS},
    [GAUGE_THREADS] = {"threads", N_("Threads"), UNIT_COUNT},
    [GAUGE_MINOR_FAULTS] = {"minor_faults", N_("Minor page faults"), UNIT_COUNT},
    [GAUGE_MAJOR_FAULTS] = {"major_faults", N_("Major page faults"), UNIT_COUNT},
    [GAUGE_VOLUNTARY_SWITCHES] = {"voluntary_switches", N_("Voluntary switches"), UNIT_COUNT},
    [GAUGE_FORCED_SWITCHES] = {"forced_switches", N_("Forced switches"), UNIT_COUNT},
    [GAUGE_BYTES_READ] = {"read_bytes", N_("Data read"), UNIT_BYTES},
    [GAUGE_BYTES_WRITTEN] = {"write_bytes", N_("Data written"), UNIT_BYTES},
    [GAUGE_READ_CALLS] = {"read_calls", N_("Read calls"), UNIT_COUNT},
    [GAUGE_WRITE_CALLS] = {"write_calls", N_("Write calls"), UNIT_COUNT},
    [GAUGE_DISK_BYTES_READ] = {"disk_read_bytes", N_("Data read from storage"), UNIT_BYTES},
    [GAUGE_DISK_BYTES_WRITTEN] = {"disk_write_bytes", N_("Data written to storage"), UNIT_BYTES},
    [GAUGE_DISK_WAIT] = {"disk_wait", N_("Wait for disks"), UNIT_SECONDS},
    [GAUGE_CPU_WAIT] = {"cpu_wait", N_("Wait for a free CPU"), UNIT_SECONDS},
};

const char *gauge_name(Gauge gauge)
{
    return gauges[gauge].name;
}

const char *gauge_title(Gauge gauge)
{
    return _(gauges[gauge].title);
}

Unit gauge_unit(Gauge gauge)
{
    return gauges[gauge].unit;
}

gboolean gauge_counts_shared_pages(Gauge gauge)
{
    return gauge <= GAUGE_VIRTUAL && gauge != GAUGE_PROPORTIONAL;
}
