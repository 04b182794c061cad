/* What vmon, the collectors and the readers agree on: file names and environment variables. */
#pragma once

#include <stdbool.h>

#define RUN_COLLECTOR_STEM "libvmon"
#define RUN_COLLECTOR_LIBRARY RUN_COLLECTOR_STEM ".so"
#define RUN_IO_COLLECTOR_LIBRARY RUN_COLLECTOR_STEM "-io.so"
#define RUN_MPI_LIBRARY RUN_COLLECTOR_STEM "-mpi.so"

#define RUN_SAMPLES_FILE "vmon.out"
#define RUN_SHORT_SUFFIX ".short"
#define RUN_FLOW_FILE "flow.data"
#define RUN_EARLIER_FOLDER "vmon-earlier"
#define RUN_NAMES_FILE "vmon.names"
#define RUN_PROCMON_PREFIX "procmon_"
#define RUN_PROCMON_SUFFIX ".txt"

#define NAMES_MAGIC "\x89VNAM\r\n\x1a"

#define RUN_VARIABLE_FOLDER "VMON_DIR"
#define RUN_VARIABLE_ID "VMON_RUN_ID"
#define RUN_VARIABLE_RANK "VMON_RANK"
#define RUN_VARIABLE_RATE "VMON_RATE"
#define RUN_VARIABLE_THINNING "VMON_THINNING"
#define RUN_VARIABLE_EVENTS "VMON"
#define RUN_VARIABLE_THRESHOLD "VMON_FREQ"
#define RUN_VARIABLE_TICK "VMON_TICK"
#define RUN_VARIABLE_POLL "VMON_POLL"
#define RUN_VARIABLE_TIME_EVERY_CALL "VMON_TIME_EVERY_CALL"
#define RUN_VARIABLE_INCLUDE "VMON_INCLUDE"
#define RUN_VARIABLE_EXCLUDE "VMON_EXCLUDE"
#define RUN_VARIABLE_TRIGGER "VMON_TRIGGER"
#define RUN_VARIABLE_START "VMON_START"
#define RUN_VARIABLE_STOP "VMON_STOP"
#define RUN_VARIABLE_BLOCKED "VMON_BLOCKED"
#define RUN_VARIABLE_COUNT "VMON_COUNT"
#define RUN_VARIABLE_HEAP "VMON_HEAP"
#define RUN_VARIABLE_PYTHON "VMON_PYTHON"

/* Lets a program built with AddressSanitizer start beside a preloaded library. */
#define RUN_VARIABLE_ASAN "ASAN_OPTIONS"
#define RUN_ASAN_OPTION "verify_asan_link_order=0"

/* A program that has this section has the collector linked in. */
#define RUN_COLLECTOR_SECTION ".note.vmon"

enum {
    RUN_DEFAULT_RATE = 250,
    RUN_HIGHEST_RATE = 10000, /* A thread would do little but be sampled at more. */
};

/* Whether a collector or vmon could have made a file of this name. */
bool run_is_recorded_file(const char *name);
