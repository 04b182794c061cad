/* Picks numbers out of the kernel's /proc files. Signal-safe; leaves errno alone. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    PROC_TEXT_SIZE = 8192,

    /* The sizes in "status" come after the user's groups: up to 65,536, of ten digits each. */
    PROC_STATUS_SIZE = PROC_TEXT_SIZE + 65536 * sizeof "4294967295",
};

/* Field numbers of /proc/PID/stat, as in proc(5). */
typedef enum {
    PROC_STAT_STATE = 3,
    PROC_STAT_PARENT = 4,
    PROC_STAT_MINOR_FAULTS = 10,
    PROC_STAT_REAPED_FAULTS = 11,
    PROC_STAT_MAJOR_FAULTS = 12,
    PROC_STAT_USER_TICKS = 14,
    PROC_STAT_SYSTEM_TICKS = 15,
    PROC_STAT_THREADS = 20,
    PROC_STAT_START_TICKS = 22,
    PROC_STAT_DISK_WAIT_TICKS = 42,
    PROC_STAT_WAIT_STATUS = 52,
} ProcStatField;

/* Where a field begins; the empty string if there is none. */
const char *proc_stat_field(const char *stat, ProcStatField field);
uint64_t proc_stat_number(const char *stat, ProcStatField field);

/* For files of "Key: value" lines. False, with `*value` untouched, if the key is absent. */
bool proc_keyed_number(const char *text, const char *key, uint64_t *value);

/* 0 if there is none. */
uint64_t proc_number(const char *text);
uint64_t proc_second_number(const char *text);
