/* The table of the MPI calls that are traced. A row has the call's name in C and in Fortran, its
 * parameters, and what to do before it and after it has succeeded. wrappers.c defines those steps.
 */
#pragma once

#include "collect/mpi/each.h"

#define TRACED_CALLS(X)                                                                            \
    POINT_TO_POINT_CALLS(X) COLLECTIVE_CALLS(X) COMMUNICATOR_CALLS(X) OTHER_CALLS(X)

/* MPI_Finalize has no parameter, and so its wrapper is written out. */
#define ALL_CALLS(X) TRACED_CALLS(X) X(Finalize, finalize, (unused), PASS, PASS)

#define COLLECTIVE(X, Name, name, parameters, after)                                               \
    X(Name, name, parameters, PASS, after)                                                         \
    X(I##name, i##name, (BARE parameters, request), OPEN, after)

/* clang-format off */

#define POINT_TO_POINT_CALLS(X) \
    /* Starting and ending. */ \
    X(Init, init, (argc, argv), PASS, STARTED) \
    X(Init_thread, init_thread, (argc, argv, level, number), PASS, STARTED) \
    X(Abort, abort, (comm, level), PASS, PASS) \
    /* Point to point. */ \
    X(Send, send, (buffer, count, type, peer, tag, comm), PASS, SENT) \
    X(Bsend, bsend, (buffer, count, type, peer, tag, comm), PASS, SENT) \
    X(Ssend, ssend, (buffer, count, type, peer, tag, comm), PASS, SENT) \
    X(Rsend, rsend, (buffer, count, type, peer, tag, comm), PASS, SENT) \
    X(Isend, isend, (buffer, count, type, peer, tag, comm, request), PASS, SENDING) \
    X(Ibsend, ibsend, (buffer, count, type, peer, tag, comm, request), PASS, SENDING) \
    X(Issend, issend, (buffer, count, type, peer, tag, comm, request), PASS, SENDING) \
    X(Irsend, irsend, (buffer, count, type, peer, tag, comm, request), PASS, SENDING) \
    X(Send_init, send_init, (buffer, count, type, peer, tag, comm, request), PASS, WILL_SEND) \
    X(Bsend_init, bsend_init, (buffer, count, type, peer, tag, comm, request), PASS, WILL_SEND) \
    X(Ssend_init, ssend_init, (buffer, count, type, peer, tag, comm, request), PASS, WILL_SEND) \
    X(Rsend_init, rsend_init, (buffer, count, type, peer, tag, comm, request), PASS, WILL_SEND) \
    X(Recv, recv, (buffer, count, type, peer, tag, comm, status), KEEP_STATUS, RECEIVED) \
    X(Irecv, irecv, (buffer, count, type, peer, tag, comm, request), PASS, RECEIVING) \
    X(Recv_init, recv_init, (buffer, count, type, peer, tag, comm, request), PASS, WILL_RECEIVE) \
    X(Sendrecv, sendrecv, (buffer, count, type, peer, tag, in_buffer, in_count, in_type, in_peer, \
      in_tag, comm, status), KEEP_STATUS, SENT; RECEIVED) \
    X(Sendrecv_replace, sendrecv_replace, (buffer, count, type, peer, tag, in_peer, in_tag, comm, \
      status), KEEP_STATUS, SENT; RECEIVED) \
    X(Probe, probe, (peer, tag, comm, status), KEEP_STATUS, PROBED) \
    X(Iprobe, iprobe, (peer, tag, comm, flag, status), PASS, PASS) \
    /* A matched probe takes the message, so it counts as the receive. */ \
    X(Mprobe, mprobe, (peer, tag, comm, message, status), KEEP_STATUS, RECEIVED) \
    X(Improbe, improbe, (peer, tag, comm, flag, message, status), \
      KEEP_STATUS, if (*flag) RECEIVED) \
    X(Mrecv, mrecv, (buffer, count, type, message, status), PASS, PASS) \
    X(Imrecv, imrecv, (buffer, count, type, message, request), PASS, FORGET) \
    /* Requests. */ \
    X(Start, start, (request), PASS, START(1, request)) \
    X(Startall, startall, (count, requests), PASS, START(count, requests)) \
    X(Cancel, cancel, (request), CANCEL, PASS) \
    X(Request_free, request_free, (request), FORGET, PASS) \
    X(Wait, wait, (request, status), WATCH_ONE(1, request), DONE(1, NULL)) \
    X(Test, test, (request, flag, status), WATCH_ONE(1, request), DONE(*flag != 0, NULL)) \
    X(Waitany, waitany, (count, requests, index, status), \
      WATCH_ONE(count, requests), DONE(1, index)) \
    X(Testany, testany, (count, requests, index, flag, status), \
      WATCH_ONE(count, requests), DONE(*flag != 0, index)) \
    X(Waitall, waitall, (count, requests, statuses), WATCH_ALL, DONE(count, NULL)) \
    X(Testall, testall, (count, requests, flag, statuses), \
      WATCH_ALL, DONE(*flag ? count : 0, NULL)) \
    X(Waitsome, waitsome, (count, requests, number, indexes, statuses), \
      WATCH_ALL, DONE(*number, indexes)) \
    X(Testsome, testsome, (count, requests, number, indexes, statuses), \
      WATCH_ALL, DONE(*number, indexes))

/* Each has a twin that does not block, with an I before its name and a request at its end. */
#define COLLECTIVE_CALLS(X) \
    COLLECTIVE(X, Barrier, barrier, (comm), BARRIER) \
    COLLECTIVE(X, Bcast, bcast, (buffer, count, type, root, comm), FROM_ROOT(SIZE)) \
    COLLECTIVE(X, Scatter, scatter, (buffer, count, type, in_buffer, in_count, in_type, root, \
      comm), FROM_ROOT(SIZE_RECEIVED)) \
    COLLECTIVE(X, Scatterv, scatterv, (buffer, counts, offsets, type, in_buffer, in_count, \
      in_type, root, comm), FROM_ROOT(SIZE_RECEIVED)) \
    COLLECTIVE(X, Reduce, reduce, (buffer, in_buffer, count, type, op, root, comm), TO_ROOT(SIZE)) \
    COLLECTIVE(X, Gather, gather, (buffer, count, type, in_buffer, in_count, in_type, root, comm), \
      TO_ROOT(SIZE_SENT)) \
    COLLECTIVE(X, Gatherv, gatherv, (buffer, count, type, in_buffer, in_counts, in_offsets, \
      in_type, root, comm), TO_ROOT(SIZE_SENT)) \
    COLLECTIVE(X, Allreduce, allreduce, (buffer, in_buffer, count, type, op, comm), \
      AMONG_ALL(SIZE)) \
    COLLECTIVE(X, Allgather, allgather, (buffer, count, type, in_buffer, in_count, in_type, comm), \
      AMONG_ALL(SIZE_RECEIVED)) \
    COLLECTIVE(X, Alltoall, alltoall, (buffer, count, type, in_buffer, in_count, in_type, comm), \
      AMONG_ALL(SIZE_RECEIVED * MEMBERS)) \
    COLLECTIVE(X, Allgatherv, allgatherv, (buffer, count, type, in_buffer, in_counts, in_offsets, \
      in_type, comm), LOOSELY(SIZE_SENT)) \
    COLLECTIVE(X, Alltoallv, alltoallv, (buffer, counts, offsets, type, in_buffer, in_counts, \
      in_offsets, in_type, comm), LOOSELY(SIZES(in_counts, &in_type, 0))) \
    COLLECTIVE(X, Alltoallw, alltoallw, (buffer, counts, offsets, types, in_buffer, in_counts, \
      in_offsets, in_types, comm), LOOSELY(SIZES(in_counts, in_types, 1))) \
    COLLECTIVE(X, Reduce_scatter, reduce_scatter, (buffer, in_buffer, counts, type, op, comm), \
      LOOSELY(SIZES(counts, &type, 0))) \
    COLLECTIVE(X, Reduce_scatter_block, reduce_scatter_block, (buffer, in_buffer, count, type, op, \
      comm), AMONG_ALL(SIZE * MEMBERS)) \
    COLLECTIVE(X, Scan, scan, (buffer, in_buffer, count, type, op, comm), LOOSELY(SIZE)) \
    COLLECTIVE(X, Exscan, exscan, (buffer, in_buffer, count, type, op, comm), LOOSELY(SIZE)) \
    COLLECTIVE(X, Neighbor_allgather, neighbor_allgather, (buffer, count, type, in_buffer, \
      in_count, in_type, comm), LOOSELY(SIZE)) \
    COLLECTIVE(X, Neighbor_allgatherv, neighbor_allgatherv, (buffer, count, type, in_buffer, \
      in_counts, in_offsets, in_type, comm), LOOSELY(SIZE)) \
    COLLECTIVE(X, Neighbor_alltoall, neighbor_alltoall, (buffer, count, type, in_buffer, in_count, \
      in_type, comm), LOOSELY(SIZE)) \
    COLLECTIVE(X, Neighbor_alltoallv, neighbor_alltoallv, (buffer, counts, offsets, type, \
      in_buffer, in_counts, in_offsets, in_type, comm), LOOSELY(0)) \
    COLLECTIVE(X, Neighbor_alltoallw, neighbor_alltoallw, (buffer, counts, addresses, types, \
      in_buffer, in_counts, in_addresses, in_types, comm), LOOSELY(0))

/* Their order gives each communicator a name that all its members agree on. */
#define COMMUNICATOR_CALLS(X) \
    X(Comm_dup, comm_dup, (comm, new_comm), PASS, DUPLICATED; LOOSELY(0)) \
    X(Comm_dup_with_info, comm_dup_with_info, (comm, info, new_comm), \
      PASS, DUPLICATED; LOOSELY(0)) \
    X(Comm_idup, comm_idup, (comm, new_comm, request), OPEN, DUPLICATED; LOOSELY(0)) \
    X(Comm_create, comm_create, (comm, group, new_comm), PASS, DERIVED) \
    X(Comm_split, comm_split, (comm, colour, key, new_comm), PASS, DERIVED) \
    X(Comm_split_type, comm_split_type, (comm, colour, key, info, new_comm), PASS, DERIVED) \
    X(Cart_create, cart_create, (comm, count, counts, flags, reorders, new_comm), PASS, DERIVED) \
    X(Cart_sub, cart_sub, (comm, flags, new_comm), PASS, DERIVED) \
    X(Graph_create, graph_create, (comm, count, offsets, peers, reorders, new_comm), \
      PASS, DERIVED) \
    X(Dist_graph_create, dist_graph_create, (comm, count, in_peers, counts, peers, weights, info, \
      reorders, new_comm), PASS, DERIVED) \
    X(Dist_graph_create_adjacent, dist_graph_create_adjacent, (comm, in_count, in_peers, \
      in_weights, count, peers, weights, info, reorders, new_comm), PASS, DERIVED) \
    X(Intercomm_merge, intercomm_merge, (comm, key, new_comm), PASS, DERIVED) \
    X(Comm_create_group, comm_create_group, (comm, group, tag, new_comm), PASS, FORMED) \
    X(Intercomm_create, intercomm_create, (comm, root, bridge, peer, tag, new_comm), PASS, FORMED) \
    X(Comm_free, comm_free, (old_comm), FREE, PASS) \
    X(Comm_disconnect, comm_disconnect, (old_comm), FREE, PASS)

/* These are timed, and no more. */
#define OTHER_CALLS(X) \
    X(Put, put, (buffer, count, type, peer, address, in_count, in_type, window), PASS, PASS) \
    X(Get, get, (buffer, count, type, peer, address, in_count, in_type, window), PASS, PASS) \
    X(Accumulate, accumulate, (buffer, count, type, peer, address, in_count, in_type, op, window), \
      PASS, PASS) \
    X(Win_fence, win_fence, (mode, window), PASS, PASS) \
    X(Win_lock, win_lock, (level, peer, mode, window), PASS, PASS) \
    X(Win_unlock, win_unlock, (peer, window), PASS, PASS) \
    X(Win_lock_all, win_lock_all, (mode, window), PASS, PASS) \
    X(Win_unlock_all, win_unlock_all, (window), PASS, PASS) \
    X(Win_flush_all, win_flush_all, (window), PASS, PASS) \
    X(Win_complete, win_complete, (window), PASS, PASS) \
    X(Win_wait, win_wait, (window), PASS, PASS) \
    X(Win_flush, win_flush, (peer, window), PASS, PASS) \
    X(Win_start, win_start, (group, mode, window), PASS, PASS) \
    X(Win_post, win_post, (group, mode, window), PASS, PASS) \
    X(File_read, file_read, (file, buffer, count, type, status), PASS, PASS) \
    X(File_read_at, file_read_at, (file, position, buffer, count, type, status), PASS, PASS) \
    X(File_read_all, file_read_all, (file, buffer, count, type, status), PASS, PASS) \
    X(File_read_at_all, file_read_at_all, (file, position, buffer, count, type, status), \
      PASS, PASS) \
    X(File_write, file_write, (file, buffer, count, type, status), PASS, PASS) \
    X(File_write_at, file_write_at, (file, position, buffer, count, type, status), PASS, PASS) \
    X(File_write_all, file_write_all, (file, buffer, count, type, status), PASS, PASS) \
    X(File_write_at_all, file_write_at_all, (file, position, buffer, count, type, status), \
      PASS, PASS)

/* clang-format on */
