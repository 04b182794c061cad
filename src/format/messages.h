/* The records of a message trace. help/internals/message-records.md gives their bytes.
 * These numbers are in users' files: add to them, never change them. */
#pragma once

enum {
    CAPTURE_RECORD_RANK = 32,
    CAPTURE_RECORD_CALL_SITE = 33,
    CAPTURE_RECORD_CALLS = 34,
};

/* A record of calls is a series of notes. The first number of each has its kind in the low bits. */
typedef enum {
    CAPTURE_NOTE_ENTER = 0,
    CAPTURE_NOTE_LEAVE = 1,
    CAPTURE_NOTE_CONTEXT = 2,
    CAPTURE_NOTE_SEND = 3,
    CAPTURE_NOTE_RECEIVE = 4,
    CAPTURE_NOTE_PROBE = 5,
    CAPTURE_NOTE_COLLECTIVE = 6,
    CAPTURE_NOTE_OUTCOME = 7,
} CaptureNote;

typedef enum {
    CAPTURE_SEND_COMPLETED = 0,
    CAPTURE_SEND_CANCELLED = 1,
    CAPTURE_COLLECTIVE_COMPLETED = 2,
} CaptureOutcome;

typedef enum {
    CAPTURE_PATTERN_LOOSE = 0,
    CAPTURE_PATTERN_BARRIER = 1,
    CAPTURE_PATTERN_FROM_ROOT = 2,
    CAPTURE_PATTERN_TO_ROOT = 3,
} CapturePattern;

enum {
    CAPTURE_NOTE_BITS = 3,
    CAPTURE_CONTEXT_SLOTS = 32, /* A thread names its latest communicators by these. */
};
