/* What the collector could not do. */
#pragma once

/* These numbers are in users' files: add to them, never change them. */
typedef enum {
    CAPTURE_NOTICE_NO_EVENT = 1,
    CAPTURE_NOTICE_NO_COUNT = 2,
    CAPTURE_NOTICE_NO_BREAKPOINT = 3,
    CAPTURE_NOTICE_NO_ROOM = 4,
    CAPTURE_NOTICE_NO_BEGINNING = 5,
    CAPTURE_NOTICE_THROTTLED = 6,
    CAPTURE_NOTICE_MULTIPLEXED = 7,
    CAPTURE_NOTICE_POLLED = 8,
    CAPTURE_NOTICE_SECCOMP = 9,
    CAPTURE_NOTICE_ADDRESS_SPACE = 10,
    CAPTURE_NOTICE_EVENT_LOST = 11,
    CAPTURE_NOTICE_IN_STEP = 12,
    CAPTURE_NOTICE_UNKNOWN_PYTHON = 20,
} CaptureNotice;
