#include "collect/mpi/collectives.h"

#include "collect/mpi/neighbours.h"
#include "collect/mpi/requests.h"

static Ticket record_neighbourhood(Call *call, const Collective *collective, int centre,
                                   uint64_t bytes, bool is_open)
{
    uint64_t context = context_derive(collective->envelope.context, CONTEXT_NEIGHBOURS, centre);
    return call->recorder->attend(call->stream, &(Envelope){context, centre, 0, bytes},
                                  CAPTURE_PATTERN_FROM_ROOT, is_open);
}

/* Among neighbours, each process is the root of an operation of its own, which its neighbours
 * attend. So nobody is taken to wait for a process that it exchanges nothing with. */
Ticket collective_record(Call *call, const Collective *collective, bool is_open)
{
    const Group *neighbours = collective->neighbours;
    if (neighbours == NULL)
        return call->recorder->attend(call->stream, &collective->envelope, collective->pattern,
                                      is_open);

    Ticket first = record_neighbourhood(call, collective, groups_own_rank(),
                                        collective->envelope.bytes, is_open);
    for (int i = 0; i < neighbours->size; i++)
        record_neighbourhood(call, collective, neighbours->world_ranks[i], 0, is_open);
    return first;
}

void collective_conclude(Call *call, const Collective *collective, Ticket ticket)
{
    int count = 1 + (collective->neighbours != NULL ? collective->neighbours->size : 0);
    for (int i = 0; i < count; i++, ticket.number++)
        call->recorder->conclude(call->stream, ticket, CAPTURE_COLLECTIVE_COMPLETED);
}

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

    call_attend_loosely(call, communicators_find(comm), 0);
    collective.envelope.context = communicators_count_child(comm).context;
    requests_prepare(*call->prepared, (Pending){.is_collective = true, .collective = collective});
}

void call_attend(Call *call, MPI_Comm comm, CapturePattern pattern, int root, uint64_t bytes)
{
    Communicator members = communicators_find(comm);
    Envelope envelope = {members.context, communicator_world_rank(&members, root), 0, bytes};
    if (members.peers != NULL)
        begin_or_prepare(call, comm, (Collective){envelope, pattern});
}

void call_attend_neighbours(Call *call, MPI_Comm comm, uint64_t bytes)
{
    Envelope envelope = {communicators_find(comm).context, -1, 0, bytes};
    const Group *neighbours = neighbours_find(comm);
    if (neighbours != NULL)
        begin_or_prepare(call, comm, (Collective){envelope, .neighbours = neighbours});
}

void call_attend_loosely(Call *call, Communicator members, uint64_t bytes)
{
    if (members.peers != NULL)
        begin(call, (Collective){{members.context, -1, 0, bytes}, CAPTURE_PATTERN_LOOSE});
}

void call_move_alone(Call *call, uint64_t bytes)
{
    Envelope envelope = {context_derive(0, CONTEXT_ALONE, groups_own_rank()), -1, 0, bytes};
    if (bytes > 0)
        call->recorder->attend(call->stream, &envelope, CAPTURE_PATTERN_LOOSE, false);
}
