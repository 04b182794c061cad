/* What lies between libvmon-mpi.so, which stands in front of any MPI, and the tracer that it loads
 * for the MPI that the program turns out to use. */
#pragma once

#include "collect/mpi/calls.h"
#include "collect/mpi/recorder.h"

#define TRACER_SYMBOL "vmon_tracer"

typedef enum {
#define NAME_CALL(Name, ...) CALL_##Name,
#define NAME_LARGE_CALL(Name, ...) CALL_##Name##_c,
    ALL_CALLS(NAME_CALL)
    CALLS_WITH_LARGE_FORMS(NAME_LARGE_CALL)
#undef NAME_CALL
#undef NAME_LARGE_CALL
        CALL_COUNT,
} CallId;

_Static_assert((int)CALL_COUNT <= (int)RECORDER_MOST_NAMES, "a stream has room for every name");

typedef void (*AnyFunction)(void);

/* A wrapper takes one of these, and then the call's own parameters. */
typedef struct {
    const MessageRecorder *recorder;
    AnyFunction next;
    uintptr_t return_address;
} Entry;

typedef struct {
    AnyFunction wrappers[CALL_COUNT];
} Tracer;
