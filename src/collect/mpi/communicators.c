#include "collect/mpi/communicators.h"

#include "collect/mpi/handle_map.h"

static HandleMap communicators = {sizeof(Communicator)};
static Communicator everyone; /* The commonest, and so kept apart. */

static const Group *members_of(int (*get_group)(MPI_Comm, MPI_Group *), MPI_Comm handle)
{
    MPI_Group members = MPI_GROUP_NULL;
    if (get_group(handle, &members) != MPI_SUCCESS)
        return NULL;

    const Group *group = groups_translate(members);
    PMPI_Group_free(&members);
    return group;
}

/* Its context stands for its members alone. Both sides of an intercommunicator get the same. */
static Communicator describe(MPI_Comm handle)
{
    int is_inter = 0;
    PMPI_Comm_test_inter(handle, &is_inter);
    const Group *local = members_of(PMPI_Comm_group, handle);
    const Group *peers = is_inter ? members_of(PMPI_Comm_remote_group, handle) : local;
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

    handle_map_set(&communicators, HANDLE_KEY(handle), &communicator);
}

void communicators_begin(void)
{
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

Communicator communicators_count_child(MPI_Comm parent)
{
    Communicator communicator = communicators_find(parent);
    communicator.child_count++;
    remember(parent, communicator);

    communicator.context =
        context_derive(communicator.context, CONTEXT_CHILD, communicator.child_count);
    communicator.child_count = 0;
    return communicator;
}

void communicators_add_copy(MPI_Comm parent, MPI_Comm handle)
{
    remember(handle, communicators_count_child(parent));
}

void communicators_add_child(MPI_Comm parent, MPI_Comm handle)
{
    uint64_t birth = communicators_count_child(parent).context;
    if (handle == MPI_COMM_NULL)
        return;

    Communicator child = describe(handle);
    child.context = hash_mix(birth, child.context);
    remember(handle, child);
}

uint64_t context_number(uint64_t context)
{
    static HandleMap counts = {sizeof(uint64_t)};

    handle_maps_lock();
    const uint64_t *earlier = handle_map_find(&counts, context);
    uint64_t number = earlier != NULL ? *earlier + 1 : 1;
    uint64_t *count = handle_map_place(&counts, context);
    if (count != NULL)
        *count = number;
    handle_maps_unlock();
    return number;
}

/* No parent has seen all its members, so it is numbered among those of the same members. */
Communicator communicators_add_formed(MPI_Comm handle)
{
    if (handle == MPI_COMM_NULL)
        return (Communicator){0};

    Communicator formed = describe(handle);
    formed.context = hash_mix(formed.context, context_number(formed.context));
    remember(handle, formed);
    return formed;
}

Communicator communicators_remove(MPI_Comm handle)
{
    Communicator removed = {0};
    handle_map_take(&communicators, HANDLE_KEY(handle), &removed);
    return removed;
}
