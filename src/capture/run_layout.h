/* What vmon, the collectors and the readers agree on: file names and environment variables. */
#pragma once

#include <stdbool.h>

#define RUN_COLLECTOR_STEM "libvmon"
#define RUN_COLLECTOR_LIBRARY RUN_COLLECTOR_STEM ".so"
#define RUN_IO_COLLECTOR_LIBRARY RUN_COLLECTOR_STEM "-io.so"

#define RUN_SAMPLES_FILE "vmon.out"
#define RUN_NAMES_FILE "vmon.names"
#define RUN_PROCMON_PREFIX "procmon_"
#define RUN_PROCMON_SUFFIX ".txt"

#define RUN_VARIABLE_FOLDER "VMON_DIR"
#define RUN_VARIABLE_ID "VMON_RUN_ID"
#define RUN_VARIABLE_RATE "VMON_RATE"

enum {
    RUN_DEFAULT_RATE = 250,
};

/* Whether a collector or vmon could have made a file of this name. */
bool run_is_recorded_file(const char *name);
