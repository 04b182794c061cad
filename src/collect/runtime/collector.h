/* What the runtime asks of each collector. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Other models of thread-local storage allocate at first use, which a signal handler must not. */
#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

typedef enum {
    ROUND_PERIODIC,
    ROUND_PAUSE, /* The scribe is leaving for a moment, and its descriptors with it. */
    ROUND_EXEC,  /* Likewise, but it only returns if the exec fails. */
    ROUND_EXIT,
} RoundKind;

typedef struct CaptureFile CaptureFile;

#define ROUND_NEVER UINT64_MAX

/* One turn of the scribe. */
typedef struct {
    RoundKind kind;
    uint64_t time;            /* Microseconds since the process started. */
    bool flush;               /* What has been gathered is due on disk. */
    const char *next_program; /* For ROUND_EXEC. */
    int exit_status;          /* For ROUND_EXIT. */
    CaptureFile *capture;     /* NULL in a library that writes none. */
} Round;

/* Any hook but the last may be NULL. */
typedef struct {
    /* On a thread of the program, before the scribe starts; again in the child of a fork, where
     * whatever the parent had gathered must be forgotten. */
    void (*begin_process)(void);

    /* On the thread itself. */
    void (*begin_thread)(void);
    void (*end_thread)(void);

    /* On a thread of the program, before exit or exec; signal-safe. */
    void (*end_program)(void);

    /* On the scribe, whose rules are in scribe.h. Returns the time by which it wants another round.
     */
    uint64_t (*serve)(const Round *round);
} Collector;

typedef struct {
    const char *name; /* For its warnings. */
    const char *folder_variable;
    const char *capture_stem; /* NULL if it writes no capture file. */
    bool wants_memory_curve;
    const void *superior; /* Unless this is NULL, another library does the recording. */
    const Collector *const *collectors; /* Ended by NULL. */
} Library;

/* Each shared library defines its own. */
extern const Library library;
