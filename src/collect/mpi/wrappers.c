/* The tracer for one MPI: a wrapper for each row of the table of calls. It is compiled against each
 * mpi.h that the build finds. Wrappers are never called from a signal handler, and so may allocate.
 */

#include "collect/mpi/parameter_types.h"
#include "collect/mpi/steps.h"
#include "collect/mpi/tracer.h"
#include "collect/runtime/next_functions.h"

#include <stdlib.h>

static void begin_call(Call *call, const Entry *entry, const char *name)
{
    call->recorder = entry->recorder;
    call->stream = entry->recorder->enter(name, entry->return_address);
    call->opened = NULL;
    call->prepared = NULL;
    call->watched_count = 0;
    call->allocation = NULL;
}

static void end_call(Call *call)
{
    if (call->allocation != NULL)
        free(call->allocation);
    if (call->stream != NULL)
        call->recorder->leave(call->stream);
}

/* A wrapper needs no declaration from mpi.h, so that it also serves a later MPI of the family. */
#define DEFINE_WRAPPER(Name, name, parameters, before, after)                                      \
    static int trace_##Name(const Entry *entry, EACH(TYPED, parameters))                           \
    {                                                                                              \
        Call call;                                                                                 \
        begin_call(&call, entry, "MPI_" #Name);                                                    \
        before;                                                                                    \
        int result = ((int (*)(EACH(TYPED, parameters)))entry->next)parameters;                    \
        if (result == MPI_SUCCESS && call.stream != NULL) {                                        \
            after;                                                                                 \
        } else {                                                                                   \
            requests_drop_freed(&call);                                                            \
        }                                                                                          \
        end_call(&call);                                                                           \
        return result;                                                                             \
    }

/* The compiler checks each row that mpi.h does declare. */
#define CHECK_ROW(Name, name, parameters, before, after)                                           \
    __attribute__((unused)) static int check_##Name(EACH(TYPED, parameters))                       \
    {                                                                                              \
        return sizeof(PMPI_##Name parameters);                                                     \
    }

#define DEFINE_LARGE_WRAPPER(Name, ...) DEFINE_WRAPPER(Name##_c, __VA_ARGS__)
#define CHECK_LARGE_ROW(Name, ...) CHECK_ROW(Name##_c, __VA_ARGS__)

#define COUNT_TYPE int
#define OFFSET_TYPE int

TRACED_CALLS(DEFINE_WRAPPER, DEFINE_WRAPPER)
MPI_3_CALLS(CHECK_ROW, CHECK_ROW)
#if MPI_VERSION >= 4
MPI_4_0_CALLS(CHECK_ROW, CHECK_ROW)
#endif
#if MPI_VERSION * 10 + MPI_SUBVERSION >= 41
MPI_4_1_CALLS(CHECK_ROW, CHECK_ROW)
#endif

#undef COUNT_TYPE
#undef OFFSET_TYPE
#define COUNT_TYPE MPI_Count
#define OFFSET_TYPE MPI_Aint

CALLS_WITH_LARGE_FORMS(DEFINE_LARGE_WRAPPER)
#if MPI_VERSION >= 4
MPI_3_CALLS(SKIP_ROW, CHECK_LARGE_ROW)
MPI_4_0_CALLS(SKIP_ROW, CHECK_LARGE_ROW)
#endif
#if MPI_VERSION * 10 + MPI_SUBVERSION >= 41
MPI_4_1_CALLS(SKIP_ROW, CHECK_LARGE_ROW)
#endif

static int trace_Finalize(const Entry *entry)
{
    Call call;
    begin_call(&call, entry, "MPI_Finalize");
    job_finalize(&call);
    int result = ((int (*)(void))entry->next)();
    end_call(&call);
    return result;
}

static int trace_Buffer_flush(const Entry *entry)
{
    Call call;
    begin_call(&call, entry, "MPI_Buffer_flush");
    int result = ((int (*)(void))entry->next)();
    end_call(&call);
    return result;
}

#define LIST_WRAPPER(Name, ...) (AnyFunction) trace_##Name,
#define LIST_LARGE_WRAPPER(Name, ...) (AnyFunction) trace_##Name##_c,

EXPORTED const Tracer vmon_tracer = {
    {ALL_CALLS(LIST_WRAPPER) CALLS_WITH_LARGE_FORMS(LIST_LARGE_WRAPPER)}};
