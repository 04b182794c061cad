#include "model/metric.h"

#include <glib/gi18n.h>

static const struct {
    const char *name;
    const char *title;
    Unit unit;
} metrics[METRIC_COUNT] = {
    [METRIC_RESIDENT] = {"rss", N_("Resident memory"), UNIT_BYTES},
    [METRIC_ANONYMOUS] = {"anon", N_("Resident heap and stacks"), UNIT_BYTES},
    [METRIC_FILE_BACKED] = {"file", N_("Resident code and files"), UNIT_BYTES},
    [METRIC_SHARED] = {"shared", N_("Resident shared memory"), UNIT_BYTES},
    [METRIC_PEAK] = {"peak", N_("Peak resident memory"), UNIT_BYTES},
    [METRIC_SWAP] = {"swap", N_("Swapped-out memory"), UNIT_BYTES},
    [METRIC_ALLOCATED] = {"allocated", N_("Allocated memory"), UNIT_BYTES},
    [METRIC_VIRTUAL] = {"virtual", N_("Virtual size"), UNIT_BYTES},
    [METRIC_USER_TIME] = {"user", N_("User CPU time"), UNIT_SECONDS},
    [METRIC_SYSTEM_TIME] = {"system", N_("System CPU time"), UNIT_SECONDS},
    [METRIC_THREADS] = {"threads", N_("Threads"), UNIT_COUNT},
    [METRIC_MINOR_FAULTS] = {"minor_faults", N_("Minor page faults"), UNIT_COUNT},
    [METRIC_MAJOR_FAULTS] = {"major_faults", N_("Major page faults"), UNIT_COUNT},
    [METRIC_VOLUNTARY_SWITCHES] = {"voluntary_switches", N_("Voluntary switches"), UNIT_COUNT},
    [METRIC_FORCED_SWITCHES] = {"forced_switches", N_("Forced switches"), UNIT_COUNT},
    [METRIC_BYTES_READ] = {"read_bytes", N_("Data read"), UNIT_BYTES},
    [METRIC_BYTES_WRITTEN] = {"write_bytes", N_("Data written"), UNIT_BYTES},
    [METRIC_READ_CALLS] = {"read_calls", N_("Read calls"), UNIT_COUNT},
    [METRIC_WRITE_CALLS] = {"write_calls", N_("Write calls"), UNIT_COUNT},
    [METRIC_DISK_BYTES_READ] = {"disk_read_bytes", N_("Data read from storage"), UNIT_BYTES},
    [METRIC_DISK_BYTES_WRITTEN] = {"disk_write_bytes", N_("Data written to storage"), UNIT_BYTES},
    [METRIC_DISK_WAIT] = {"disk_wait", N_("Wait for disks"), UNIT_SECONDS},
    [METRIC_CPU_WAIT] = {"cpu_wait", N_("Wait for a free CPU"), UNIT_SECONDS},
};

const char *metric_name(Metric metric)
{
    return metrics[metric].name;
}

const char *metric_title(Metric metric)
{
    return _(metrics[metric].title);
}

Unit metric_unit(Metric metric)
{
    return metrics[metric].unit;
}

gboolean metric_counts_shared_pages(Metric metric)
{
    return metric <= METRIC_VIRTUAL;
}
