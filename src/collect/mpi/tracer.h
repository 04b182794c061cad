/* What lies between libvmon-mpi.so, which stands in front of any MPI, and the tracer that it loads
 * for the MPI that the program turns out to use. */
#pragma once

#include "collect/mpi/calls.h"
#include "collect/mpi/recorder.h"

#define TRACER_SYMBOL "vmon_tracer"

typedef enum {
#define NAME_CALL(Name, ...) CALL_##Name,
    ALL_CALLS(NAME_CALL)
#undef NAME_CALL
    CALL_COUNT,
} CallId;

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
