/* Who this process is: host, pid, start time, rank and command. */
#pragma once

#include "format/format.h"

typedef struct {
    CaptureHeader process;
    CaptureImage image;
    bool is_fork; /* It runs its parent's program, and did not start one of its own. */
} Identity;

/* Two steps, because only the writer thread may open files and only the program may call libc. */
void identity_reset(bool is_fork);
void identity_read_once(void);

const Identity *identity(void);

/* The rank that the program has named, which outranks the launcher's. Or CAPTURE_NO_RANK. */
void identity_tell_rank(int32_t rank);
int32_t identity_told_rank(void);

/* Whether the process that wrote this header is still running on this host. For the writer thread.
 */
bool identity_is_alive(const CaptureHeader *process);

/* If so, it has already warned of whatever is wrong with the settings. For the writer thread. */
bool identity_parent_is_recorded(void);

/* Turns a CLOCK_BOOTTIME reading into microseconds since the process started. */
uint64_t identity_age_at(uint64_t boot_ns);
