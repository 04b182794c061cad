/* Why a thread did not get on with its work, and the labels that say so in elapsed time's series.
 */
#pragma once

#include "model/series.h"

typedef enum {
    WAIT_LOCK,
    WAIT_CONDITION, /* Or a semaphore, or any other futex that has no holder. */
    WAIT_THREAD,    /* For its end. */
    WAIT_CHILD,
    WAIT_SLEEP,
    WAIT_SIGNAL,
    WAIT_FILE,
    WAIT_PIPE, /* Or a terminal. */
    WAIT_SOCKET,
    WAIT_POLL, /* For any of several descriptors. */
    WAIT_PAGING,
    WAIT_KERNEL, /* In any other system call. */

    /* These are in no file. The reader, or the stack, tells them. */
    WAIT_UNSEEN,
    WAIT_BARRIER,
    WAIT_MPI,
    WAIT_OPENMP,
    WAIT_NO_CPU,
    WAIT_REASON_COUNT,
} WaitReason;

/* The collector gives the interpreter's lock this name in place of a symbol. */
#define WAIT_NAME_OF_GIL "Python's GIL"

typedef struct {
    WaitReason reason;
    const char *name; /* A lock's symbol, a path or an address; or NULL. Interned. */
    StackId holder;   /* What the thread that held the lock was doing, or NO_ID. */
} Wait;

/* A sample of elapsed time has a SampleMode as its label if the thread ran, and else one of these.
 */
enum {
    LABEL_READY = SAMPLE_IN_PAGE_FAULT + 1,
    LABEL_FIRST_WAIT, /* Plus an index into its process's waits. */

    /* Added to a wait that holds nothing up, such as that of a parked thread. */
    LABEL_IS_IDLE = 1 << 30,
};

/* NULL unless it is the label of a wait. `waits` may be NULL. */
static inline const Wait *wait_of_label(const GArray *waits, guint32 label)
{
    guint32 index = (label & ~LABEL_IS_IDLE) - LABEL_FIRST_WAIT;
    return waits != NULL && index < waits->len ? &g_array_index(waits, Wait, index) : NULL;
}

/* For scripts; not translated. */
const char *wait_reason_name(WaitReason reason);
const char *wait_reason_title(WaitReason reason);
