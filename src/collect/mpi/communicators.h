/* Knows the world ranks of every communicator's members, and gives it a name that they all arrive
 * at by themselves. The tracer sends nothing, so it cannot hang a job of which some ranks run
 * untraced. */
#pragma once

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Never freed; communicators with the same members share one. */
typedef struct {
    uint64_t hash;
    int size;
    int world_ranks[]; /* -1 for a process of another job. */
} Group;

typedef struct {
    const Group *peers; /* NULL if they are not known. */
    uint64_t context;
    uint32_t child_count;
    bool is_inter;
} Communicator;

/* After MPI has started. */
void communicators_begin(void);

Communicator communicators_find(MPI_Comm handle);

/* The first two are for calls that all members of `parent` make. */
void communicators_add_copy(MPI_Comm parent, MPI_Comm handle);
void communicators_add_child(MPI_Comm parent, MPI_Comm handle);
void communicators_add_formed(MPI_Comm handle);
void communicators_remove(MPI_Comm handle);

/* -1 if there is none. */
static inline int communicator_world_rank(const Communicator *communicator, int rank)
{
    const Group *peers = communicator->peers;
    return peers != NULL && rank >= 0 && rank < peers->size ? peers->world_ranks[rank] : -1;
}
