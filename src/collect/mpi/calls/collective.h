/* The rows of calls.h for collective operations, each of which has three forms. */
#pragma once

#include "collect/mpi/each.h"

#define BLOCKING(ROW, Name, name, parameters, after) ROW(Name, name, parameters, PASS, after)
#define NONBLOCKING(ROW, Name, name, parameters, after)                                            \
    ROW(I##name, i##name, (BARE parameters, request), OPEN, after)
#define PERSISTENT(ROW, Name, name, parameters, after)                                             \
    ROW(Name##_init, name##_init, (BARE parameters, info, request), PREPARE, after)

/* clang-format off */

#define COLLECTIVE_CALLS(FORM, X, C) \
    FORM(X, Barrier, barrier, (comm), BARRIER) \
    FORM(C, Bcast, bcast, (buffer, count, type, root, comm), FROM_ROOT(SIZE)) \
    FORM(C, Scatter, scatter, (buffer, count, type, in_buffer, in_count, in_type, root, comm), \
      FROM_ROOT(SIZE_RECEIVED)) \
    FORM(C, Scatterv, scatterv, (buffer, counts, offsets, type, in_buffer, in_count, in_type, \
      root, comm), FROM_ROOT(SIZE_RECEIVED)) \
    FORM(C, Reduce, reduce, (buffer, in_buffer, count, type, op, root, comm), TO_ROOT(SIZE)) \
    FORM(C, Gather, gather, (buffer, count, type, in_buffer, in_count, in_type, root, comm), \
      TO_ROOT(SIZE_SENT)) \
    FORM(C, Gatherv, gatherv, (buffer, count, type, in_buffer, in_counts, in_offsets, in_type, \
      root, comm), TO_ROOT(SIZE_SENT)) \
    FORM(C, Allreduce, allreduce, (buffer, in_buffer, count, type, op, comm), AMONG_ALL(SIZE)) \
    FORM(C, Allgather, allgather, (buffer, count, type, in_buffer, in_count, in_type, comm), \
      AMONG_ALL(SIZE_RECEIVED)) \
    FORM(C, Alltoall, alltoall, (buffer, count, type, in_buffer, in_count, in_type, comm), \
      AMONG_ALL(SIZE_RECEIVED * MEMBERS)) \
    FORM(C, Allgatherv, allgatherv, (buffer, count, type, in_buffer, in_counts, in_offsets, \
      in_type, comm), LOOSELY(SIZE_SENT)) \
    FORM(C, Alltoallv, alltoallv, (buffer, counts, offsets, type, in_buffer, in_counts, \
      in_offsets, in_type, comm), LOOSELY(SIZES(in_counts, &in_type, 0))) \
    FORM(C, Alltoallw, alltoallw, (buffer, counts, offsets, types, in_buffer, in_counts, \
      in_offsets, in_types, comm), LOOSELY(SIZES(in_counts, in_types, 1))) \
    FORM(C, Reduce_scatter, reduce_scatter, (buffer, in_buffer, counts, type, op, comm), \
      LOOSELY(SIZES(counts, &type, 0))) \
    FORM(C, Reduce_scatter_block, reduce_scatter_block, (buffer, in_buffer, count, type, op, \
      comm), AMONG_ALL(SIZE * MEMBERS)) \
    FORM(C, Scan, scan, (buffer, in_buffer, count, type, op, comm), LOOSELY(SIZE)) \
    FORM(C, Exscan, exscan, (buffer, in_buffer, count, type, op, comm), LOOSELY(SIZE)) \
    FORM(C, Neighbor_allgather, neighbor_allgather, (buffer, count, type, in_buffer, in_count, \
      in_type, comm), AMONG_NEIGHBOURS(SIZE)) \
    FORM(C, Neighbor_allgatherv, neighbor_allgatherv, (buffer, count, type, in_buffer, in_counts, \
      in_offsets, in_type, comm), AMONG_NEIGHBOURS(SIZE)) \
    FORM(C, Neighbor_alltoall, neighbor_alltoall, (buffer, count, type, in_buffer, in_count, \
      in_type, comm), TO_NEIGHBOURS(&count, 0, &type, 0)) \
    FORM(C, Neighbor_alltoallv, neighbor_alltoallv, (buffer, counts, offsets, type, in_buffer, \
      in_counts, in_offsets, in_type, comm), TO_NEIGHBOURS(counts, 1, &type, 0)) \
    FORM(C, Neighbor_alltoallw, neighbor_alltoallw, (buffer, counts, addresses, types, in_buffer, \
      in_counts, in_addresses, in_types, comm), TO_NEIGHBOURS(counts, 1, types, 1))

/* clang-format on */
