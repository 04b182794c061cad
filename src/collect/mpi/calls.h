/* The table of the MPI calls that are traced: all that can block or move data.
 *
 * A row has the call's name in C and in Fortran, its parameters, and what to do before it and after
 * it has succeeded; steps.h defines those. A row of X is one call. A row of C also stands for the
 * form with large counts, whose name ends in _c. */
#pragma once

#include "collect/mpi/calls/collective.h"
#include "collect/mpi/calls/file.h"
#include "collect/mpi/calls/one_sided.h"
#include "collect/mpi/calls/point_to_point.h"
#include "collect/mpi/calls/setup.h"

#define MPI_3_CALLS(X, C)                                                                          \
    SETUP_CALLS(X)                                                                                 \
    POINT_TO_POINT_CALLS(X, C)                                                                     \
    COLLECTIVE_CALLS(BLOCKING, X, C)                                                               \
    COLLECTIVE_CALLS(NONBLOCKING, X, C)                                                            \
    ONE_SIDED_CALLS(X, C)                                                                          \
    FILE_CALLS(X, C)

#define MPI_4_0_CALLS(X, C)                                                                        \
    SETUP_CALLS_4_0(X)                                                                             \
    POINT_TO_POINT_CALLS_4_0(X, C)                                                                 \
    COLLECTIVE_CALLS(PERSISTENT, X, C)

#define MPI_4_1_CALLS(X, C) POINT_TO_POINT_CALLS_4_1(X, C)

#define TRACED_CALLS(X, C) MPI_3_CALLS(X, C) MPI_4_0_CALLS(X, C) MPI_4_1_CALLS(X, C)

/* Two calls have no parameter, and so their wrappers are written out. */
#define ALL_CALLS(X)                                                                               \
    TRACED_CALLS(X, X)                                                                             \
    X(Finalize, finalize, (unused), PASS, PASS)                                                    \
    X(Buffer_flush, buffer_flush, (unused), PASS, PASS)

#define SKIP_ROW(...)
#define CALLS_WITH_LARGE_FORMS(C) TRACED_CALLS(SKIP_ROW, C)
