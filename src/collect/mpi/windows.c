/* An epoch between an origin and a target is recorded as three operations of those two, each with a
 * root that the other may have to wait for:
 *
 *   1. MPI_Win_start needs MPI_Win_post;
 *   2. so does MPI_Win_complete, in an MPI that has put off the wait;
 *   3. MPI_Win_wait needs MPI_Win_complete. */

#include "collect/mpi/windows.h"

#include "collect/mpi/handle_map.h"

typedef struct {
    const Group *ranks; /* Or NULL. */
    MPI_Group copy;     /* Comparing with it is cheaper than translating anew for each epoch. */
} Partners;

typedef struct {
    Communicator members;
    Partners origins;
    Partners targets;
} Window;

static HandleMap windows = {sizeof(Window)};

static Window find(MPI_Win handle)
{
    Window window = {0};
    handle_map_get(&windows, HANDLE_KEY(handle), &window);
    return window;
}

static void clear_partners(Partners *partners)
{
    if (partners->ranks != NULL && partners->copy != MPI_GROUP_EMPTY)
        PMPI_Group_free(&partners->copy);
    partners->ranks = NULL;
}

static void set_partners(Partners *partners, MPI_Group group)
{
    int likeness = MPI_UNEQUAL;
    if (partners->ranks != NULL)
        PMPI_Group_compare(partners->copy, group, &likeness);
    if (likeness != MPI_UNEQUAL)
        return;

    clear_partners(partners);
    partners->ranks = groups_translate(group);
    if (partners->ranks != NULL)
        PMPI_Group_union(group, MPI_GROUP_EMPTY, &partners->copy);
}

void windows_add(MPI_Win handle, MPI_Comm comm)
{
    handle_map_set(&windows, HANDLE_KEY(handle), &(Window){communicators_count_child(comm)});
}

Communicator windows_find(MPI_Win handle)
{
    return find(handle).members;
}

Communicator windows_remove(MPI_Win handle)
{
    Window window = {0};
    handle_map_take(&windows, HANDLE_KEY(handle), &window);
    clear_partners(&window.origins);
    clear_partners(&window.targets);
    return window.members;
}

typedef enum {
    AS_ORIGIN,
    AS_TARGET,
} Role;

/* One operation with each partner. `needed` is the role of its root. */
static void join(Call *call, const Window *window, Role own, Role needed)
{
    const Group *partners = own == AS_ORIGIN ? window->targets.ranks : window->origins.ranks;
    int self = groups_own_rank();

    for (int i = 0; partners != NULL && i < partners->size; i++) {
        int partner = partners->world_ranks[i];
        if (partner < 0 || partner == self)
            continue;

        int origin = own == AS_ORIGIN ? self : partner;
        int target = own == AS_ORIGIN ? partner : self;
        Envelope envelope = {
            context_of_pair(window->members.context, CONTEXT_EPOCH, origin, target),
            needed == AS_ORIGIN ? origin : target};
        call->recorder->begin_collective(call->stream, &envelope, CAPTURE_PATTERN_FROM_ROOT, false);
    }
}

/* One thread may expose a window while another accesses it, so only its own half is stored. */
static Window begin_epoch(MPI_Win handle, Role own, MPI_Group group)
{
    Window window = find(handle);
    if (window.members.peers == NULL)
        return window;

    Partners *partners = own == AS_ORIGIN ? &window.targets : &window.origins;
    set_partners(partners, group);

    handle_maps_lock();
    Window *known = handle_map_find(&windows, HANDLE_KEY(handle));
    if (known != NULL)
        *(own == AS_ORIGIN ? &known->targets : &known->origins) = *partners;
    handle_maps_unlock();
    return window;
}

void windows_begin_exposure(Call *call, MPI_Win handle, MPI_Group origins)
{
    Window window = begin_epoch(handle, AS_TARGET, origins);
    join(call, &window, AS_TARGET, AS_TARGET);
    join(call, &window, AS_TARGET, AS_TARGET);
}

void windows_begin_access(Call *call, MPI_Win handle, MPI_Group targets)
{
    Window window = begin_epoch(handle, AS_ORIGIN, targets);
    join(call, &window, AS_ORIGIN, AS_TARGET);
}

void windows_end_access(Call *call, MPI_Win handle)
{
    Window window = find(handle);
    join(call, &window, AS_ORIGIN, AS_TARGET);
    join(call, &window, AS_ORIGIN, AS_ORIGIN);
}

void windows_end_exposure(Call *call, MPI_Win handle)
{
    Window window = find(handle);
    join(call, &window, AS_TARGET, AS_ORIGIN);
}
