/* Follows each request from the call that makes it to the one that completes it. */
#pragma once

#include "collect/mpi/call.h"

/* For a request that is under way at once, and for a persistent one. */
void requests_begin(Call *call, MPI_Request request, Pending pending);
void requests_prepare(MPI_Request request, Pending pending);

void requests_start(Call *call, int count, const MPI_Request *requests);

/* A partitioned message counts as sent when the last of its partitions is ready. */
void requests_mark_ready(Call *call, MPI_Request request, int64_t count);

void requests_forget(MPI_Request request);
void requests_expect_cancellations(void);

/* Before a call that may complete some. Returns the statuses to give to MPI: `statuses`, or our
 * own if the program ignores them. */
MPI_Status *requests_watch(Call *call, int count, const MPI_Request *requests,
                           MPI_Status *statuses);

/* After it. `indexes` is NULL if the first `count` were completed. */
void requests_complete(Call *call, int count, const int *indexes);

/* After one that has failed. It frees requests all the same, and their handles come round again. */
void requests_drop_freed(const Call *call);
