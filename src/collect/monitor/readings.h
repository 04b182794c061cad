/* Reads this process's memory and CPU use from the kernel. For the writer thread. */
#pragma once

#include "format/procmon_writer.h"

/* On a thread of the program, at its start and after a fork. */
void readings_reset(void);

/* Fills every column but the time. False if /proc cannot be read. */
bool readings_take(ProcmonRow *row);

/* On a thread that is ending, which takes its counters with it. */
void readings_note_thread_end(void);

/* When the writer thread leaves, and its descriptors with it. */
void readings_forget_files(void);
