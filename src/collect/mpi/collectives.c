#include "collect/mpi/collectives.h"

#include "collect/mpi/collective_notes.h"
#include "collect/mpi/neighbours.h"
#include "collect/mpi/requests.h"

static void begin(Call *call, Collective collective)
{
    if (call->opened != NULL)
        requests_begin(call, *call->opened,
                       (Pending){.is_collective = true, .collective = collective});
    else
        collective_record(call, &collective, false);
}

/* Preparing is collective itself. Persistent operations may then be started in any order, so each
 * has a context of its own. */
static void begin_or_prepare(Call *call, MPI_Comm comm, Collective collective)
{
    if (call->prepared == NULL) {
        begin(call, collective);
        return;
    }

    call_join_loosely(call, communicators_find(comm), 0);
    collective.envelope.context = communicators_count_child(comm).context;
    requests_prepare(*call->prepared, (Pending){.is_collective = true, .collective = collective});
}

void call_join(Call *call, MPI_Comm comm, CapturePattern pattern, int root, uint64_t bytes)
{
    Communicator members = communicators_find(comm);
    Envelope envelope = {members.context, communicator_world_rank(&members, root), 0, bytes};
    if (members.peers != NULL)
        begin_or_prepare(call, comm, (Collective){envelope, pattern});
}

void call_join_neighbours(Call *call, MPI_Comm comm, uint64_t bytes)
{
    Envelope envelope = {communicators_find(comm).context, -1, 0, bytes};
    const Group *neighbours = neighbours_find(comm);
    if (neighbours != NULL)
        begin_or_prepare(call, comm, (Collective){envelope, .neighbours = neighbours});
}

void call_join_loosely(Call *call, Communicator members, uint64_t bytes)
{
    if (members.peers != NULL)
        begin(call, (Collective){{members.context, -1, 0, bytes}, CAPTURE_PATTERN_LOOSE});
}

void call_move_alone(Call *call, uint64_t bytes)
{
    Envelope envelope = {context_derive(0, CONTEXT_ALONE, groups_own_rank()), -1, 0, bytes};
    if (bytes > 0)
        call->recorder->begin_collective(call->stream, &envelope, CAPTURE_PATTERN_LOOSE, false);
}
