#include "collect/mpi/call.h"

#include "collect/mpi/requests.h"

uint64_t size_of_items(int count, MPI_Datatype type)
{
    MPI_Count size = 0;
    if (count > 0)
        PMPI_Type_size_x(type, &size);
    return size > 0 ? (uint64_t)size * (uint64_t)count : 0;
}

uint64_t size_of_blocks(MPI_Comm comm, const int *counts, const MPI_Datatype *types, int type_step)
{
    const Group *members = communicators_find(comm).peers;
    uint64_t sum = 0;

    for (int i = 0; members != NULL && i < members->size; i++)
        sum += size_of_items(counts[i], types[i * type_step]);
    return sum;
}

Pending describe_send(int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm)
{
    if (peer == MPI_PROC_NULL)
        return (Pending){PENDING_NOTHING};

    Communicator communicator = communicators_find(comm);
    return (Pending){PENDING_SEND, .envelope = {communicator.context,
                                                communicator_world_rank(&communicator, peer), tag,
                                                size_of_items(count, type)}};
}

Pending describe_receive(int peer, MPI_Comm comm)
{
    if (peer == MPI_PROC_NULL)
        return (Pending){PENDING_NOTHING};
    return (Pending){PENDING_RECEIVE, .communicator = communicators_find(comm)};
}

/* The receive's own datatype may have been freed by now, and both MPIs keep the count in bytes. */
Envelope describe_arrival(const Communicator *communicator, const MPI_Status *status)
{
    int count = 0;
    PMPI_Get_count(status, MPI_BYTE, &count);
    MPI_Count bytes = count;
    if (count == MPI_UNDEFINED)
        PMPI_Get_elements_x(status, MPI_BYTE, &bytes);

    return (Envelope){communicator->context,
                      communicator_world_rank(communicator, status->MPI_SOURCE), status->MPI_TAG,
                      bytes > 0 ? (uint64_t)bytes : 0};
}

void call_send(Call *call, Pending send)
{
    if (send.kind == PENDING_SEND)
        call->recorder->send(call->stream, &send.envelope, false);
}

void call_receive(Call *call, MPI_Comm comm, const MPI_Status *status)
{
    if (status->MPI_SOURCE == MPI_PROC_NULL)
        return;

    Communicator communicator = communicators_find(comm);
    Envelope envelope = describe_arrival(&communicator, status);
    call->recorder->receive(call->stream, &envelope, (Ticket){0});
}

void call_probe(Call *call, MPI_Comm comm, const MPI_Status *status)
{
    if (status->MPI_SOURCE == MPI_PROC_NULL)
        return;

    Communicator communicator = communicators_find(comm);
    Envelope envelope = describe_arrival(&communicator, status);
    call->recorder->probe(call->stream, &envelope);
}

bool call_is_among_one_group(MPI_Comm comm)
{
    Communicator communicator = communicators_find(comm);
    return communicator.peers != NULL && !communicator.is_inter;
}

void call_attend(Call *call, MPI_Comm comm, CapturePattern pattern, int root, uint64_t bytes)
{
    Communicator communicator = communicators_find(comm);
    Envelope envelope = {communicator.context, communicator_world_rank(&communicator, root), 0,
                         bytes};
    Ticket ticket = call->recorder->attend(call->stream, &envelope, pattern, call->opened != NULL);

    if (call->opened != NULL)
        requests_begin(call, *call->opened, (Pending){PENDING_COLLECTIVE, .ticket = ticket});
}
