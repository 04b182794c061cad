/* Writes the records of format/waits.h. For the writer thread. Times are in ns since boot. */
#pragma once

#include "collect/blocked/watched_thread.h"

/* At the start of a process. */
void wait_records_forget(void);

/* Each writes what has been added since the one before. The wait stays open. */
void wait_records_write_wait(CaptureFile *file, WatchedThread *thread, uint64_t until);
void wait_records_write_times(CaptureFile *file, WatchedThread *thread, uint64_t look_period);

void wait_records_write_hold(CaptureFile *file, const WatchedThread *thread);
