/* Knows which file each descriptor stands for, and charges calls to it. Signal-safe; keeps errno.
 *
 * A descriptor is looked up at its first read or write, so it does not matter how it was opened.
 * Only its closing must be seen. */
#pragma once

#include "collect/io/file_table.h"

#include <sys/types.h>

/* False if memory has run out. */
bool descriptors_start(void);

/* Taken before a call, and handed to descriptors_charge() after it. */
uint64_t descriptors_clock(void);

/* Returns `result`. A failed call counts, with no bytes. */
ssize_t descriptors_charge(int descriptor, CaptureDirection direction, uint64_t start,
                           ssize_t result);

/* Notes a file's size. This is rare, because on a cluster's file system it asks the server. */
void descriptors_measure(int descriptor);
void descriptors_measure_all(void);

/* Before the descriptors are closed or replaced. */
void descriptors_forget(unsigned first, unsigned last);
