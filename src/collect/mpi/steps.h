/* What the rows of calls.h do before and after their calls. A step uses the wrapper's `call` and
 * the parameters by their names. */
#pragma once

#include "collect/mpi/collectives.h"
#include "collect/mpi/files.h"
#include "collect/mpi/job.h"
#include "collect/mpi/neighbours.h"
#include "collect/mpi/requests.h"
#include "collect/mpi/windows.h"

/* The steps before a call. A null pointer is left for MPI to refuse. */
#define PASS (void)0
#define OPEN call.opened = request
#define PREPARE call.prepared = request
#define KEEP_STATUS status = status != MPI_STATUS_IGNORE ? status : call.usual_statuses
#define WATCH_ONE(count, requests) status = requests_watch(&call, count, requests, status)
#define WATCH_ALL statuses = requests_watch(&call, count, requests, statuses)
#define READY(count) requests_mark_ready(&call, handle, count)
#define CANCEL requests_expect_cancellations()
#define FORGET requests_forget(request != NULL ? *request : MPI_REQUEST_NULL)
#define END_SESSION job_end_session(old_session)

/* Afterwards, the handle may be another thread's already. */
#define FREE communicators_remove(old_comm != NULL ? *old_comm : MPI_COMM_NULL)
#define CLOSE_COMMUNICATOR Communicator closed = FREE
#define CLOSE_WINDOW                                                                               \
    Communicator closed = windows_remove(old_window != NULL ? *old_window : MPI_WIN_NULL)
#define CLOSE_FILE Communicator closed = files_remove(old_file != NULL ? *old_file : MPI_FILE_NULL)

/* The steps after it. Only now are its arguments known to be valid. */
#define STARTED job_begin(&call)
#define SESSION_STARTED job_begin_session(&call, *new_session)
#define DUPLICATED communicators_add_copy(comm, *new_comm)
#define FORMED call_join_loosely(&call, communicators_add_formed(*new_comm), 0)
#define CLOSED call_join_loosely(&call, closed, 0)
#define DERIVED                                                                                    \
    communicators_add_child(comm, *new_comm);                                                      \
    LOOSELY(0)

/* Messages. */
#define THE_SEND describe_send(count, type, peer, tag, comm)
#define SENT call_send(&call, THE_SEND)
#define SENDING requests_begin(&call, *request, THE_SEND)
#define WILL_SEND requests_prepare(*request, THE_SEND)
#define RECEIVED call_receive(&call, comm, status)
#define RECEIVING requests_begin(&call, *request, describe_receive(peer, comm))
#define WILL_RECEIVE requests_prepare(*request, describe_receive(peer, comm))
#define EXCHANGING                                                                                 \
    requests_begin(&call, *request, describe_exchange(THE_SEND, in_peer, in_tag, comm))
#define WILL_SEND_PARTITIONS                                                                       \
    MPI_Count count = partition_count * partition_size;                                            \
    requests_prepare(*request, describe_partitioned_send(THE_SEND, partition_count))
#define WILL_RECEIVE_PARTITIONS                                                                    \
    requests_prepare(*request, describe_partitioned_receive(peer, tag, comm))
#define PROBED call_probe(&call, comm, status)
#define START(count, requests) requests_start(&call, count, requests)
#define DONE(count, indexes) requests_complete(&call, count, indexes)

/* Collective operations. On an intercommunicator, most of their arguments may be undefined. */
#define ATTEND(pattern, root, size)                                                                \
    if (communicator_is_one_group(comm)) {                                                         \
        uint64_t bytes = (size);                                                                   \
        call_join(&call, comm, pattern, root, bytes);                                              \
    } else {                                                                                       \
        call_join(&call, comm, CAPTURE_PATTERN_LOOSE, -1, 0);                                      \
    }

/* With nothing to exchange, MPI need not wait for anyone. */
#define BARRIER ATTEND(CAPTURE_PATTERN_BARRIER, -1, 0)
#define AMONG_ALL(size)                                                                            \
    ATTEND(bytes > 0 ? CAPTURE_PATTERN_BARRIER : CAPTURE_PATTERN_LOOSE, -1, size)
#define FROM_ROOT(size) ATTEND(CAPTURE_PATTERN_FROM_ROOT, root, size)
#define TO_ROOT(size) ATTEND(CAPTURE_PATTERN_TO_ROOT, root, size)
#define LOOSELY(size) ATTEND(CAPTURE_PATTERN_LOOSE, -1, size)
#define AMONG_NEIGHBOURS(size) call_join_neighbours(&call, comm, size)
#define TO_NEIGHBOURS(counts, count_step, types, type_step)                                        \
    AMONG_NEIGHBOURS(size_to_neighbours(comm, BLOCKS(counts, count_step, types, type_step)))

/* Windows and files. */
#define MOVED(size) call_move_alone(&call, size)
#define WINDOW_MADE                                                                                \
    windows_add(*new_window, comm);                                                                \
    LOOSELY(0)
#define AT_WINDOW call_join_loosely(&call, windows_find(window), 0)
#define ACCESSED(count) MOVED(peer != MPI_PROC_NULL ? size_of_items(count, target_type) : 0)
#define EXPOSURE_BEGUN windows_begin_exposure(&call, window, group)
#define EXPOSURE_ENDED windows_end_exposure(&call, window)
#define ACCESS_BEGUN windows_begin_access(&call, window, group)
#define ACCESS_ENDED windows_end_access(&call, window)
#define FILE_OPENED                                                                                \
    files_add(*new_file, comm);                                                                    \
    LOOSELY(0)
#define AT_FILE(size) call_join_loosely(&call, files_find(file), size)

/* Sizes. What stays in place does not move, and has no count or type. */
#define BLOCKS(counts, count_step, types, type_step)                                               \
    (&(Blocks){counts, sizeof *(counts), count_step, types, type_step})
#define SIZE size_of_items(count, type)
#define SIZE_SENT (buffer != MPI_IN_PLACE ? SIZE : 0)
#define SIZE_RECEIVED (in_buffer != MPI_IN_PLACE ? size_of_items(in_count, in_type) : 0)
#define SIZE_READ (count > 0 ? size_in_status(status) : 0)
#define SIZES(counts, types, type_step) size_of_blocks(comm, BLOCKS(counts, 1, types, type_step))
#define MEMBERS communicators_find(comm).peers->size
