/* libprocmon.so: the process monitor alone. */

#include "collect/monitor/monitor.h"
#include "collect/runtime/linked_copy.h"
#include "collect/runtime/runtime.h"

#include <stddef.h>

/* Resolved only if libvmon is in the process too. */
extern const char vmon_is_loaded __attribute__((weak, visibility("default")));

static bool has_other_monitor(void)
{
    return &vmon_is_loaded != NULL || linked_copy_is_present();
}

const Library library = {
    .name = "procmon",
    .folder_variable = "PROCMON_DIR",
    .stands_by = has_other_monitor,
    .collectors = (const Collector *const[]){&monitor_collector, NULL},
};

__attribute__((constructor)) static void start_when_loaded(void)
{
    runtime_start();
}
