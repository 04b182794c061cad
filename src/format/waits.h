/* The records of threads' waits. help/internals/capture-format.md gives their bytes. */
#pragma once

/* These numbers are in users' files: add to them, never change them. */
enum {
    CAPTURE_RECORD_WAIT_CAUSE = 27,
    CAPTURE_RECORD_WAIT = 28,
    CAPTURE_RECORD_THREAD_TIMES = 29,
    CAPTURE_RECORD_LOCK_HOLDER = 30,
};

/* model/waits/wait.h says what each means. */
typedef enum {
    CAPTURE_WAIT_LOCK,
    CAPTURE_WAIT_CONDITION,
    CAPTURE_WAIT_THREAD,
    CAPTURE_WAIT_CHILD,
    CAPTURE_WAIT_SLEEP,
    CAPTURE_WAIT_SIGNAL,
    CAPTURE_WAIT_FILE,
    CAPTURE_WAIT_PIPE,
    CAPTURE_WAIT_SOCKET,
    CAPTURE_WAIT_POLL,
    CAPTURE_WAIT_PAGING,
    CAPTURE_WAIT_KERNEL,
} CaptureWaitReason;
