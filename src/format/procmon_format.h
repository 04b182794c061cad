/* The columns and header keys of a procmon_<host>_<pid>.txt file. */
#pragma once

#define PROCMON_KEY_VERSION "procmon version"
#define PROCMON_KEY_RUN "run"
#define PROCMON_KEY_HOST "host"
#define PROCMON_KEY_PID "pid"
#define PROCMON_KEY_PARENT "parent"
#define PROCMON_KEY_RANK "rank"
#define PROCMON_KEY_START "start"
#define PROCMON_KEY_START_SINCE_BOOT "start since boot"
#define PROCMON_KEY_EXECUTABLE "executable"
#define PROCMON_KEY_COMMAND "command"
#define PROCMON_KEY_WATCHED_FROM "watched from"
#define PROCMON_KEY_EXIT_STATUS "exit status"
#define PROCMON_KEY_SIGNAL "killed by signal"

enum {
    PROCMON_VERSION = 1,
};

/* Users' scripts count columns: add new ones at the end. */
typedef enum {
    PROCMON_TIME,
    PROCMON_VIRTUAL,
    PROCMON_RESIDENT,
    PROCMON_ANONYMOUS,
    PROCMON_FILE,
    PROCMON_SHARED,
    PROCMON_PEAK,
    PROCMON_SWAP,
    PROCMON_ALLOCATED,
    PROCMON_USER_TIME,
    PROCMON_SYSTEM_TIME,
    PROCMON_THREADS,
    PROCMON_MINOR_FAULTS,
    PROCMON_MAJOR_FAULTS,
    PROCMON_VOLUNTARY_SWITCHES,
    PROCMON_FORCED_SWITCHES,
    PROCMON_READ_BYTES,
    PROCMON_WRITE_BYTES,
    PROCMON_READ_CALLS,
    PROCMON_WRITE_CALLS,
    PROCMON_DISK_READ_BYTES,
    PROCMON_DISK_WRITE_BYTES,
    PROCMON_DISK_WAIT,
    PROCMON_CPU_WAIT,
    PROCMON_PROPORTIONAL,
    PROCMON_STACK,
    PROCMON_HUGE,
    PROCMON_COLUMN_COUNT,
} ProcmonColumn;

typedef enum {
    PROCMON_UNIT_COUNT,
    PROCMON_UNIT_SECONDS,
    PROCMON_UNIT_KIB,
} ProcmonUnit;

typedef struct {
    const char *name;
    ProcmonUnit unit;
    const char *meaning;
} ProcmonColumnInfo;

extern const ProcmonColumnInfo procmon_columns[PROCMON_COLUMN_COUNT];
