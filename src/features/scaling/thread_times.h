/* Sums each thread's time by what it means for scaling, and by stack, one rank at a time. */
#pragma once

#include "query/query.h"

/* What a shown stack tells. */
typedef struct {
    FunctionId function; /* The user's innermost, or the call of MPI. */
    FunctionId caller;   /* Of that function; or NO_ID. */
    gboolean is_in_region;
    gboolean is_in_mpi;
} StackFacts;

typedef struct {
    StackId stack; /* As shown. */
    const StackFacts *facts;
    double seconds; /* Its own work and waits, or its time in MPI. */
    double ready;
} StackTime;

typedef struct {
    const Process *process;
    const Thread *thread; /* NULL for what is known only of the process as a whole. */
    double running;
    double waits; /* For I/O, or asleep. */
    double ready;
    double mpi;
    double mpi_start_up;  /* MPI_Init and MPI_Finalize, which are no part of the above. */
    double synchronising; /* Locks, and OpenMP's own work. */
    GArray *stacks;       /* StackTimes. */
} ThreadTime;

/* `threads` are the ThreadTimes of one rank and its children, or of a whole run without ranks. */
typedef void (*TeamVisitor)(const GArray *threads, gpointer data);

/* A launcher is left out. */
void thread_times_visit(const Query *query, TeamVisitor visit, gpointer data);

static inline const ThreadTime *thread_time(const GArray *threads, guint index)
{
    return &g_array_index(threads, ThreadTime, index);
}

static inline const StackTime *stack_time(const ThreadTime *thread, guint index)
{
    return &g_array_index(thread->stacks, StackTime, index);
}
