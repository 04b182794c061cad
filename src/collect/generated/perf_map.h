/* Reads a perf map: a line of "START SIZE name" for each routine, in hexadecimal. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* Adds the routines from `offset` on, and returns where to go on once the file has grown. */
off_t perf_map_read(int descriptor, off_t offset, bool is_finished);
