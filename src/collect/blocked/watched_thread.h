/* The threads that the writer thread looks at, and what it knows of each. */
#pragma once

#include "collect/blocked/task_files.h"
#include "collect/runtime/system/slot_pool.h"
#include "collect/stack/recorder.h"
#include "collect/stack/stack_link.h"
#include "format/waits.h"

#include <pthread.h>

enum {
    WAIT_NAME_SIZE = 1024,
    HOLDER_MAX_DEPTH = 512,
};

typedef enum {
    THREAD_UNUSED,
    THREAD_LIVE,
    THREAD_ENDED, /* The writer thread has yet to write its last times, and to free the slot. */
} ThreadState;

typedef struct {
    CaptureWaitReason reason;
    pid_t holder;         /* Of a lock, or 0. */
    uintptr_t owner_word; /* Where it has its holder's id; or the futex of an interpreter's. */
    char name[WAIT_NAME_SIZE];
} WaitCause;

/* The wait that a thread was in at the latest look. Times are in ns since boot. */
typedef struct {
    bool is_open;
    bool was_between_regions;
    uint64_t began;  /* The first look that found it. */
    uint64_t from;   /* What is not yet in the file. */
    uint64_t weight; /* The time before the first look, until that is in the file. */
    SystemCall call;
    StackLink link;
    WaitCause cause;
    size_t depth;
    CodeAddress frames[RECORDER_MAX_DEPTH];
} OpenWait;

typedef enum {
    HOLD_NOT_ASKED,
    HOLD_ASKED,
    HOLD_ANSWERED,
} HoldState;

/* A thread that runs cannot be walked from outside, so it is asked where it holds a lock. */
typedef struct {
    atomic_int state;
    _Atomic uintptr_t owner_word;
    uint64_t time;
    size_t depth;
    CodeAddress frames[HOLDER_MAX_DEPTH];
} Hold;

typedef struct {
    Slot slot;
    atomic_int state;

    /* The thread sets these before it changes the state. */
    pthread_t handle;
    const volatile StackLink *link;
    TaskClocks at_end;

    /* From then on these are the writer thread's. */
    Task task;
    TaskClocks written; /* Up to where its times are in the file. */
    TaskClocks seen;    /* At the latest look. */
    Hold hold;
    OpenWait wait;
} WatchedThread;

/* On the thread itself. The second is signal-safe, and gives NULL for one that is not watched. */
void watched_thread_begin(void);
WatchedThread *watched_thread_own(void);
void watched_thread_end(void);

/* Before the writer thread starts. */
void watched_threads_forget(void);

/* The rest is for the writer thread. NULL gives the first, and follows the last. */
WatchedThread *watched_thread_after(const WatchedThread *thread);

/* NULL unless there is such a live thread. */
WatchedThread *watched_thread_of_tid(pid_t tid);
WatchedThread *watched_thread_of_handle(pthread_t handle);

/* It changes whenever a thread has ended. */
unsigned watched_threads_count_ends(void);

void watched_thread_release(WatchedThread *thread);
