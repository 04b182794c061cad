#include "collect/mpi/communicators.h"

#include "collect/mpi/handle_map.h"

#include <stdlib.h>

static HandleMap communicators = {sizeof(Communicator)};
static HandleMap groups = {sizeof(Group *)}; /* By their hashes. */
static MPI_Group world;
static Communicator everyone; /* The commonest, and so kept apart. */

static uint64_t mix(uint64_t hash, uint64_t addition)
{
    hash = (hash + addition + 1) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29;
}

static Group *translate(MPI_Group members)
{
    int size = 0;
    PMPI_Group_size(members, &size);
    Group *group = calloc(1, sizeof *group + size * sizeof(int));
    int *ranks = calloc(size + 1, sizeof(int));
    if (group == NULL || ranks == NULL) {
        free(group);
        free(ranks);
        return NULL;
    }

    for (int i = 0; i < size; i++)
        ranks[i] = group->world_ranks[i] = i;

    /* Translating takes Open MPI a time that grows with the square of the size. */
    if (members != world)
        PMPI_Group_translate_ranks(members, size, ranks, world, group->world_ranks);
    free(ranks);

    group->size = size;
    for (int i = 0; i < size; i++) {
        if (group->world_ranks[i] == MPI_UNDEFINED)
            group->world_ranks[i] = -1;
        group->hash = mix(mix(group->hash, size), (uint32_t)group->world_ranks[i]);
    }
    return group;
}

static Group *intern_group(int (*get_group)(MPI_Comm, MPI_Group *), MPI_Comm handle)
{
    MPI_Group members = MPI_GROUP_NULL;
    if (get_group(handle, &members) != MPI_SUCCESS)
        return NULL;
    Group *group = translate(members);
    PMPI_Group_free(&members);
    if (group == NULL)
        return NULL;

    handle_maps_lock();
    Group **known = handle_map_find(&groups, group->hash);
    if (known == NULL && (known = handle_map_place(&groups, group->hash)) != NULL)
        *known = group;
    Group *interned = known != NULL ? *known : NULL;
    handle_maps_unlock();

    if (interned != group)
        free(group);
    return interned;
}

/* Its context stands for its members alone. Both sides of an intercommunicator get the same. */
static Communicator describe(MPI_Comm handle)
{
    int is_inter = 0;
    PMPI_Comm_test_inter(handle, &is_inter);
    const Group *local = intern_group(PMPI_Comm_group, handle);
    const Group *peers = is_inter ? intern_group(PMPI_Comm_remote_group, handle) : local;
    if (local == NULL || peers == NULL)
        return (Communicator){0};
    return (Communicator){peers, local->hash + peers->hash, 0, is_inter};
}

static void remember(MPI_Comm handle, Communicator communicator)
{
    if (handle == MPI_COMM_WORLD) {
        everyone.child_count = communicator.child_count;
        return;
    }

    handle_maps_lock();
    Communicator *place = handle_map_place(&communicators, HANDLE_KEY(handle));
    if (place != NULL)
        *place = communicator;
    handle_maps_unlock();
}

void communicators_begin(void)
{
    PMPI_Comm_group(MPI_COMM_WORLD, &world);
    everyone = describe(MPI_COMM_WORLD);
    everyone.context = 0;
}

Communicator communicators_find(MPI_Comm handle)
{
    if (handle == MPI_COMM_WORLD)
        return everyone;

    handle_maps_lock();
    const Communicator *known = handle_map_find(&communicators, HANDLE_KEY(handle));
    Communicator communicator = known != NULL ? *known : (Communicator){0};
    handle_maps_unlock();

    if (known == NULL) {
        communicator = describe(handle);
        remember(handle, communicator);
    }
    return communicator;
}

/* The parent, with the context of its next child. */
static Communicator count_child(MPI_Comm parent)
{
    Communicator communicator = communicators_find(parent);
    communicator.child_count++;
    remember(parent, communicator);

    communicator.context = mix(mix(communicator.context, 0), communicator.child_count);
    communicator.child_count = 0;
    return communicator;
}

void communicators_add_copy(MPI_Comm parent, MPI_Comm handle)
{
    remember(handle, count_child(parent));
}

void communicators_add_child(MPI_Comm parent, MPI_Comm handle)
{
    uint64_t birth = count_child(parent).context;
    if (handle == MPI_COMM_NULL)
        return;

    Communicator child = describe(handle);
    child.context = mix(birth, child.context);
    remember(handle, child);
}

/* No parent has seen all its members, so it is numbered among those of the same members. */
void communicators_add_formed(MPI_Comm handle)
{
    static HandleMap counts = {sizeof(uint64_t)};
    if (handle == MPI_COMM_NULL)
        return;

    Communicator formed = describe(handle);
    handle_maps_lock();
    const uint64_t *earlier = handle_map_find(&counts, formed.context);
    uint64_t number = earlier != NULL ? *earlier + 1 : 1;
    uint64_t *count = handle_map_place(&counts, formed.context);
    if (count != NULL)
        *count = number;
    handle_maps_unlock();

    formed.context = mix(formed.context, number);
    remember(handle, formed);
}

void communicators_remove(MPI_Comm handle)
{
    handle_maps_lock();
    handle_map_remove(&communicators, HANDLE_KEY(handle));
    handle_maps_unlock();
}
