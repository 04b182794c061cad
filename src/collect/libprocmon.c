/* libprocmon.so: the process monitor alone. */

#include "collect/procmon/monitor.h"
#include "collect/runtime/runtime.h"

#include <stddef.h>

/* Resolved only if libvmon is in the process too. It has a monitor of its own, so we stand by. */
extern const char vmon_is_loaded __attribute__((weak, visibility("default")));

const Library library = {
    .name = "procmon",
    .folder_variable = "PROCMON_DIR",
    .superior = &vmon_is_loaded,
    .collectors = (const Collector *const[]){&monitor_collector, NULL},
};

__attribute__((constructor)) static void start_when_loaded(void)
{
    runtime_start();
}
