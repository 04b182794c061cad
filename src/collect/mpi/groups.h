/* Sets of processes, by their world ranks. */
#pragma once

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Never freed; equal ones are shared. */
typedef struct {
    uint64_t hash;
    int size;
    int world_ranks[]; /* -1 for a process of another job. */
} Group;

/* MPI_Init and each session have their own group of the whole job, which ends with them. Adding
 * takes `world` over. `owner` is any number that tells them apart. */
void groups_add_world(uint64_t owner, MPI_Group world);
void groups_remove_world(uint64_t owner);
int groups_own_rank(void);

/* Both return NULL if they fail. */
const Group *groups_translate(MPI_Group members);
const Group *groups_intern(const int *world_ranks, int size);

static inline uint64_t hash_mix(uint64_t hash, uint64_t addition)
{
    hash = (hash + addition + 1) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29;
}
