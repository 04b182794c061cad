#include "collect/mpi/groups.h"

#include "collect/mpi/handle_map.h"

#include <stdlib.h>
#include <string.h>

typedef struct World {
    struct World *next;
    uint64_t owner;
    MPI_Group group;
} World;

static HandleMap groups = {sizeof(Group *)}; /* By their hashes. */
static World *worlds;
static int own_rank = -1;

void groups_add_world(uint64_t owner, MPI_Group world)
{
    World *added = malloc(sizeof *added);
    if (added == NULL) {
        PMPI_Group_free(&world);
        return;
    }

    handle_maps_lock();
    if (own_rank < 0)
        PMPI_Group_rank(world, &own_rank);
    *added = (World){worlds, owner, world};
    worlds = added;
    handle_maps_unlock();
}

void groups_remove_world(uint64_t owner)
{
    handle_maps_lock();
    World **link = &worlds;
    while (*link != NULL && (*link)->owner != owner)
        link = &(*link)->next;
    World *removed = *link;
    if (removed != NULL)
        *link = removed->next;
    handle_maps_unlock();

    if (removed != NULL)
        PMPI_Group_free(&removed->group);
    free(removed);
}

int groups_own_rank(void)
{
    return own_rank;
}

static const Group *add_group(uint64_t hash, const int *world_ranks, int size)
{
    Group *group = malloc(sizeof *group + size * sizeof(int));
    Group **place = group != NULL ? handle_map_place(&groups, hash) : NULL;
    if (place == NULL) {
        free(group);
        return NULL;
    }

    *group = (Group){hash, size};
    memcpy(group->world_ranks, world_ranks, size * sizeof(int));
    *place = group;
    return group;
}

const Group *groups_intern(const int *world_ranks, int size)
{
    uint64_t hash = hash_mix(0, size);
    for (int i = 0; i < size; i++)
        hash = hash_mix(hash, (uint32_t)world_ranks[i]);

    handle_maps_lock();
    Group **known = handle_map_find(&groups, hash);
    const Group *group = known != NULL ? *known : add_group(hash, world_ranks, size);
    handle_maps_unlock();
    return group;
}

/* The lock keeps another thread from ending the session whose world is in use. */
static bool translate(MPI_Group members, int size, const int *ranks, int *world_ranks)
{
    handle_maps_lock();
    bool has_world = worlds != NULL;

    /* Translating takes Open MPI a time that grows with the square of the size. */
    if (has_world && size > 0 && members != worlds->group)
        PMPI_Group_translate_ranks(members, size, ranks, worlds->group, world_ranks);
    handle_maps_unlock();
    return has_world;
}

const Group *groups_translate(MPI_Group members)
{
    int size = 0;
    PMPI_Group_size(members, &size);
    int *ranks = calloc(2 * (size_t)size + 1, sizeof(int));
    if (ranks == NULL)
        return NULL;

    int *world_ranks = ranks + size;
    for (int i = 0; i < size; i++)
        ranks[i] = world_ranks[i] = i;
    bool is_known = translate(members, size, ranks, world_ranks);
    for (int i = 0; i < size; i++) {
        if (world_ranks[i] == MPI_UNDEFINED)
            world_ranks[i] = -1;
    }

    const Group *group = is_known ? groups_intern(world_ranks, size) : NULL;
    free(ranks);
    return group;
}
