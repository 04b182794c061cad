/* Knows the world ranks of every communicator's members, and gives it a name that they all arrive
 * at by themselves. The tracer sends nothing, so it cannot hang a job of which some ranks run
 * untraced. */
#pragma once

#include "collect/mpi/groups.h"

typedef struct {
    const Group *peers; /* NULL if they are not known. */
    uint64_t context;
    uint32_t child_count;
    bool is_inter;
} Communicator;

/* What else has a context of its own, so that it is matched only with its like. */
typedef enum {
    CONTEXT_CHILD,
    CONTEXT_NEIGHBOURS,
    CONTEXT_PARTITIONED,
    CONTEXT_EPOCH,
    CONTEXT_ALONE,
} ContextKind;

static inline uint64_t context_derive(uint64_t context, ContextKind kind, uint64_t number)
{
    return hash_mix(hash_mix(context, kind), number);
}

/* The same in both processes, as long as they agree on which is the first. */
static inline uint64_t context_of_pair(uint64_t context, ContextKind kind, int first, int second)
{
    return context_derive(context, kind, (uint64_t)(uint32_t)first << 32 | (uint32_t)second);
}

/* Counts from 1 how often it has been asked about that context. */
uint64_t context_number(uint64_t context);

/* After MPI_Init. */
void communicators_begin(void);

Communicator communicators_find(MPI_Comm handle);

/* These three are for calls that all members of `parent` make. The first returns the parent with
 * the context of what is made: a communicator, a window, a file or a persistent operation. */
Communicator communicators_count_child(MPI_Comm parent);
void communicators_add_copy(MPI_Comm parent, MPI_Comm handle);
void communicators_add_child(MPI_Comm parent, MPI_Comm handle);

/* Both return it, without peers if it is not known. */
Communicator communicators_add_formed(MPI_Comm handle);
Communicator communicators_remove(MPI_Comm handle);

/* -1 if there is none. */
static inline int communicator_world_rank(const Communicator *communicator, int rank)
{
    const Group *peers = communicator->peers;
    return peers != NULL && rank >= 0 && rank < peers->size ? peers->world_ranks[rank] : -1;
}

static inline bool communicator_is_one_group(MPI_Comm handle)
{
    Communicator communicator = communicators_find(handle);
    return communicator.peers != NULL && !communicator.is_inter;
}
