#include "collect/mpi/job.h"

#include "collect/mpi/collectives.h"
#include "collect/mpi/handle_map.h"

#include <dlfcn.h>
#include <stdatomic.h>

enum {
    OWNED_BY_INIT = 0, /* No session has this handle. */
};

/* True the first time. */
static bool join(Call *call, uint64_t owner, MPI_Group world)
{
    static atomic_bool has_joined;
    int size = 0;
    PMPI_Group_size(world, &size);
    groups_add_world(owner, world);

    if (atomic_exchange(&has_joined, true))
        return false;
    call->recorder->join(groups_own_rank(), size);
    return true;
}

void job_begin(Call *call)
{
    int level = MPI_THREAD_SINGLE;
    PMPI_Query_thread(&level);
    if (level == MPI_THREAD_MULTIPLE)
        handle_maps_are_shared = true;

    MPI_Group world = MPI_GROUP_NULL;
    PMPI_Comm_group(MPI_COMM_WORLD, &world);
    bool is_first = join(call, OWNED_BY_INIT, world);
    communicators_begin();

    /* No rank gets out of starting before all are in it, which ties their clocks together. After a
     * session, that may have been done already. */
    call_join(call, MPI_COMM_WORLD, is_first ? CAPTURE_PATTERN_BARRIER : CAPTURE_PATTERN_LOOSE, -1,
              0);
}

void job_begin_session(Call *call, Session session)
{
    /* The tracer may have been built against an MPI without it. */
    int (*find_group)(Session, const char *, MPI_Group *) =
        (__typeof__(find_group))dlsym(RTLD_DEFAULT, "PMPI_Group_from_session_pset");

    /* Whatever its level, one session may be used while another thread uses another. */
    handle_maps_are_shared = true;

    MPI_Group world = MPI_GROUP_NULL;
    if (find_group != NULL && find_group(session, "mpi://WORLD", &world) == MPI_SUCCESS)
        join(call, HANDLE_KEY(session), world);
}

void job_finalize(Call *call)
{
    if (call->stream != NULL)
        call->recorder->begin_collective(call->stream, &(Envelope){.peer = -1},
                                         CAPTURE_PATTERN_LOOSE, false);
    groups_remove_world(OWNED_BY_INIT);
}

void job_end_session(const Session *session)
{
    if (session != NULL)
        groups_remove_world(HANDLE_KEY(*session));
}
