/* The start and the end of a process's use of MPI, by MPI_Init or by sessions. */
#pragma once

#include "collect/mpi/call.h"

/* Within a family of MPIs, all these handles are of one size. */
#ifdef MPI_SESSION_NULL
typedef MPI_Session Session;
#else
typedef MPI_Comm Session;
#endif

/* After the calls that start it. */
void job_begin(Call *call);
void job_begin_session(Call *call, Session session);

/* Before those that end it. */
void job_finalize(Call *call);
void job_end_session(const Session *session);
