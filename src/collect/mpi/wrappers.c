/* The tracer for one MPI: a wrapper for each row of the table of calls. It is compiled against each
 * mpi.h that the build finds. Wrappers are never called from a signal handler, and so may allocate.
 */

#include "collect/mpi/handle_map.h"
#include "collect/mpi/parameter_types.h"
#include "collect/mpi/requests.h"
#include "collect/mpi/tracer.h"
#include "collect/runtime/next_functions.h"

#include <stdlib.h>

static void begin_call(Call *call, const Entry *entry, const char *name)
{
    call->recorder = entry->recorder;
    call->stream = entry->recorder->enter(name, entry->return_address);
    call->opened = NULL;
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

static void begin_job(Call *call)
{
    int rank = 0;
    int size = 0;
    int level = MPI_THREAD_SINGLE;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    PMPI_Comm_size(MPI_COMM_WORLD, &size);
    PMPI_Query_thread(&level);

    handle_maps_are_shared = level == MPI_THREAD_MULTIPLE;
    communicators_begin();
    call->recorder->join(rank, size);

    /* No rank gets out of starting before all are in it, which ties their clocks together. */
    call_attend(call, MPI_COMM_WORLD, CAPTURE_PATTERN_BARRIER, -1, 0);
}

/* The steps before a call. A null pointer is left for MPI to refuse. */
#define PASS (void)0
#define OPEN call.opened = request
#define KEEP_STATUS status = status != MPI_STATUS_IGNORE ? status : call.usual_statuses
#define WATCH_ONE(count, requests) status = requests_watch(&call, count, requests, status)
#define WATCH_ALL statuses = requests_watch(&call, count, requests, statuses)
#define CANCEL requests_expect_cancellations()
#define FORGET requests_forget(request != NULL ? *request : MPI_REQUEST_NULL)
#define FREE communicators_remove(old_comm != NULL ? *old_comm : MPI_COMM_NULL)

/* The steps after it. Only now are its arguments known to be valid. */
#define STARTED begin_job(&call)
#define SENT call_send(&call, describe_send(count, type, peer, tag, comm))
#define SENDING requests_begin(&call, *request, describe_send(count, type, peer, tag, comm))
#define WILL_SEND requests_prepare(*request, describe_send(count, type, peer, tag, comm))
#define RECEIVED call_receive(&call, comm, status)
#define RECEIVING requests_begin(&call, *request, describe_receive(peer, comm))
#define WILL_RECEIVE requests_prepare(*request, describe_receive(peer, comm))
#define PROBED call_probe(&call, comm, status)
#define START(count, requests) requests_start(&call, count, requests)
#define DONE(count, indexes) requests_complete(&call, count, indexes)
#define DUPLICATED communicators_add_copy(comm, *new_comm)
#define FORMED communicators_add_formed(*new_comm)
#define DERIVED                                                                                    \
    communicators_add_child(comm, *new_comm);                                                      \
    LOOSELY(0)

#define ATTEND(pattern, root, size)                                                                \
    if (call_is_among_one_group(comm)) {                                                           \
        uint64_t bytes = (size);                                                                   \
        call_attend(&call, comm, pattern, root, bytes);                                            \
    }

/* With nothing to exchange, MPI need not wait for anyone. */
#define BARRIER ATTEND(CAPTURE_PATTERN_BARRIER, -1, 0)
#define AMONG_ALL(size)                                                                            \
    ATTEND(bytes > 0 ? CAPTURE_PATTERN_BARRIER : CAPTURE_PATTERN_LOOSE, -1, size)
#define FROM_ROOT(size) ATTEND(CAPTURE_PATTERN_FROM_ROOT, root, size)
#define TO_ROOT(size) ATTEND(CAPTURE_PATTERN_TO_ROOT, root, size)
#define LOOSELY(size) ATTEND(CAPTURE_PATTERN_LOOSE, -1, size)

/* What stays in place does not move, and has no count or type. */
#define SIZE size_of_items(count, type)
#define SIZE_SENT (buffer != MPI_IN_PLACE ? SIZE : 0)
#define SIZE_RECEIVED (in_buffer != MPI_IN_PLACE ? size_of_items(in_count, in_type) : 0)
#define SIZES(counts, types, type_step) size_of_blocks(comm, counts, types, type_step)
#define MEMBERS communicators_find(comm).peers->size

#define DEFINE_WRAPPER(Name, name, parameters, before, after)                                      \
    static int trace_##Name(const Entry *entry, EACH(TYPED, parameters))                           \
    {                                                                                              \
        Call call;                                                                                 \
        begin_call(&call, entry, "MPI_" #Name);                                                    \
        before;                                                                                    \
        int result = ((__typeof__(PMPI_##Name) *)entry->next)parameters;                           \
        if (result == MPI_SUCCESS && call.stream != NULL) {                                        \
            after;                                                                                 \
        } else {                                                                                   \
            requests_drop_freed(&call);                                                            \
        }                                                                                          \
        end_call(&call);                                                                           \
        return result;                                                                             \
    }

TRACED_CALLS(DEFINE_WRAPPER)

static int trace_Finalize(const Entry *entry)
{
    Call call;
    begin_call(&call, entry, "MPI_Finalize");
    if (call.stream != NULL)
        call.recorder->attend(call.stream, &(Envelope){.peer = -1}, CAPTURE_PATTERN_LOOSE, false);

    int result = ((__typeof__(PMPI_Finalize) *)entry->next)();
    end_call(&call);
    return result;
}

#define LIST_WRAPPER(Name, ...) (AnyFunction) trace_##Name,

EXPORTED const Tracer vmon_tracer = {{ALL_CALLS(LIST_WRAPPER)}};
