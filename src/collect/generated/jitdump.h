/* Reads the names in a jitdump file, perf's binary format for generated code. */
#pragma once

#include <sys/types.h>

/* Adds the routines between `offset` and `size`, and returns where to go on once the file has
 * grown.
 */
off_t jitdump_read(int descriptor, off_t offset, off_t size);
