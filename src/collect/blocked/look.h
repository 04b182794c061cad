/* One look of the writer thread at another thread: whether it is blocked, and still where it was.
 */
#pragma once

#include "collect/blocked/watched_thread.h"

typedef struct {
    CaptureFile *file;
    uint64_t time;       /* Just before it, in ns since boot. */
    uint64_t period;     /* The mean time between two, in ns. */
    bool seeks_waits;    /* Otherwise it only follows those that are open. */
    bool none_has_slept; /* No thread has, since the last look. */
    bool writes_times;   /* And with them the open waits so far. */
} Look;

/* Either may release the thread. The first tells whether it has found a new wait, and the second
 * is for a thread in the state THREAD_ENDED. */
bool look_at_thread(const Look *look, WatchedThread *thread);
void look_at_ended_thread(const Look *look, WatchedThread *thread);
