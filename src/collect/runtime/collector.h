/* What the runtime asks of each collector. */
#pragma once

#include "format/pacing.h"

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

/* Other models of thread-local storage allocate at first use, which a signal handler must not. */
#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

typedef enum {
    PASS_PERIODIC,
    PASS_PAUSE, /* The writer thread is leaving for a moment, and its descriptors with it. */
    PASS_EXEC,  /* Likewise, but it only returns if the exec fails. */
    PASS_EXIT,
} PassKind;

typedef struct CaptureFile CaptureFile;
typedef struct TotalsOutput TotalsOutput;

#define PASS_NEVER UINT64_MAX

/* One pass of the writer thread. */
typedef struct {
    PassKind kind;
    uint64_t time;            /* Microseconds since the process started. */
    bool flush;               /* What has been gathered is due on disk. */
    bool is_awaited;          /* A thread of the program has asked for it, and waits. */
    const char *next_program; /* For PASS_EXEC. */
    int exit_status;          /* For PASS_EXIT. */
    CaptureFile *capture;     /* NULL in a library that writes none. */
} WriterPass;

/* Whether totals that are kept at this pace go into this pass. If so, the pace moves on. */
static inline bool pass_takes_totals(const WriterPass *pass, TotalsPace *pace)
{
    bool is_due =
        pass->kind != PASS_PERIODIC || (pass->flush && pacing_totals_are_due(pace, pass->time));
    if (is_due)
        pace->last_time = pass->time;
    return is_due;
}

/* Any hook may be NULL. */
typedef struct {
    /* On a thread of the program, before the writer thread starts; again in the child of a fork,
     * where whatever the parent had gathered must be forgotten. */
    void (*begin_process)(void);

    /* On the thread itself. */
    void (*begin_thread)(void);
    void (*end_thread)(void);

    /* On the thread that ends the process, before anything that takes time; signal-safe. */
    void (*begin_exit)(void);

    /* On a thread of the program, before exit or exec; signal-safe. */
    void (*end_program)(void);

    /* On the thread that is about to start or stop the measuring; signal-safe. */
    void (*measuring_will_change)(bool will_be_on);

    /* In the handler of the shared signal, whichever collector's timer or event has sent it. */
    void (*on_signal)(const siginfo_t *info, const ucontext_t *context);

    /* On the thread itself, with signals blocked: its perf events must send no more signals. */
    void (*stop_events)(void);

    /* On the writer thread, whose rules are in writer_thread.h. Returns the time by which it wants
     * another pass.
     */
    uint64_t (*serve)(const WriterPass *pass);

    /* On the writer thread, with every flush. See totals_output.h. */
    void (*write_totals)(TotalsOutput *output);
} Collector;

typedef struct {
    const char *name; /* For its warnings. */
    const char *folder_variable;
    const char *capture_stem; /* NULL if it writes no capture file. */
    bool wants_memory_curve;
    bool (*stands_by)(void); /* Whether another collector does the recording. May be NULL. */
    const Collector *const *collectors; /* Ended by NULL. */
} Library;

/* Each shared library defines its own. */
extern const Library library;

#define FOR_EACH_COLLECTOR(hook, ...)                                                              \
    for (const Collector *const *next = library.collectors; *next != NULL; next++) {               \
        if ((*next)->hook != NULL)                                                                 \
            (*next)->hook(__VA_ARGS__);                                                            \
    }
