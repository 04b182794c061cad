#include "collect/mpi/call.h"

uint64_t size_of_items(MPI_Count count, MPI_Datatype type)
{
    MPI_Count size = 0;
    if (count > 0)
        PMPI_Type_size_x(type, &size);
    return size > 0 ? (uint64_t)size * (uint64_t)count : 0;
}

uint64_t size_of_block(const Blocks *blocks, int index)
{
    int position = index * blocks->count_step;
    MPI_Count count = blocks->count_size == sizeof(int)
                          ? ((const int *)blocks->counts)[position]
                          : ((const MPI_Count *)blocks->counts)[position];
    return size_of_items(count, blocks->types[index * blocks->type_step]);
}

uint64_t size_of_blocks(MPI_Comm comm, const Blocks *blocks)
{
    const Group *members = communicators_find(comm).peers;
    uint64_t sum = 0;

    for (int i = 0; members != NULL && i < members->size; i++)
        sum += size_of_block(blocks, i);
    return sum;
}

/* The call's own datatype may have been freed by now, and both MPIs keep the count in bytes. */
uint64_t size_in_status(const MPI_Status *status)
{
    int count = 0;
    PMPI_Get_count(status, MPI_BYTE, &count);
    MPI_Count bytes = count;
    if (count == MPI_UNDEFINED)
        PMPI_Get_elements_x(status, MPI_BYTE, &bytes);
    return bytes > 0 ? (uint64_t)bytes : 0;
}

Pending describe_send(MPI_Count count, MPI_Datatype type, int peer, int tag, MPI_Comm comm)
{
    if (peer == MPI_PROC_NULL)
        return (Pending){0};

    Communicator communicator = communicators_find(comm);
    Envelope envelope = {communicator.context, communicator_world_rank(&communicator, peer), tag,
                         size_of_items(count, type)};
    return (Pending){.sends = true, .send = {envelope}};
}

Pending describe_receive(int peer, MPI_Comm comm)
{
    if (peer == MPI_PROC_NULL)
        return (Pending){0};
    return (Pending){.receives = true, .receive = {communicators_find(comm)}};
}

/* MPICH can leave in the status of such a request what an earlier one had there. */
static Pending describe_receive_without_status(int peer, int tag, MPI_Comm comm)
{
    Pending pending = describe_receive(peer, comm);
    pending.receive.may_lack_status = true;
    pending.receive.peer = peer;
    pending.receive.tag = tag;
    return pending;
}

Pending describe_exchange(Pending send, int peer, int tag, MPI_Comm comm)
{
    Pending exchange = describe_receive_without_status(peer, tag, comm);
    exchange.sends = send.sends;
    exchange.send = send.send;
    return exchange;
}

/* Partitioned requests match only each other, in the order in which they were made. Each end counts
 * under a key of its own, since a process may be both. */
static uint64_t partitioned_context(uint64_t context, int sender, int receiver, int tag, bool sends)
{
    uint64_t channel =
        hash_mix(context_of_pair(context, CONTEXT_PARTITIONED, sender, receiver), tag);
    return hash_mix(channel, context_number(hash_mix(channel, sends)));
}

Pending describe_partitioned_send(Pending send, int partition_count)
{
    Envelope *envelope = &send.send.envelope;
    envelope->context = partitioned_context(envelope->context, groups_own_rank(), envelope->peer,
                                            envelope->tag, true);
    send.send.partition_count = partition_count;
    return send;
}

Pending describe_partitioned_receive(int peer, int tag, MPI_Comm comm)
{
    Pending pending = describe_receive_without_status(peer, tag, comm);
    Communicator *communicator = &pending.receive.communicator;
    communicator->context =
        partitioned_context(communicator->context, communicator_world_rank(communicator, peer),
                            groups_own_rank(), tag, false);
    return pending;
}

static Envelope read_status(const Communicator *communicator, const MPI_Status *status)
{
    return (Envelope){communicator->context,
                      communicator_world_rank(communicator, status->MPI_SOURCE), status->MPI_TAG,
                      size_in_status(status)};
}

Envelope describe_arrival(const Pending *pending, const MPI_Status *status)
{
    const Communicator *communicator = &pending->receive.communicator;
    int peer = pending->receive.peer;
    int tag = pending->receive.tag;

    if (!pending->receive.may_lack_status)
        return read_status(communicator, status);
    return (Envelope){communicator->context, communicator_world_rank(communicator, peer),
                      tag != MPI_ANY_TAG ? tag : -1, UNKNOWN_BYTES};
}

void call_send(Call *call, Pending send)
{
    if (send.sends)
        call->recorder->send(call->stream, &send.send.envelope, false);
}

void call_receive(Call *call, MPI_Comm comm, const MPI_Status *status)
{
    if (status->MPI_SOURCE == MPI_PROC_NULL)
        return;

    Communicator communicator = communicators_find(comm);
    Envelope envelope = read_status(&communicator, status);
    call->recorder->receive(call->stream, &envelope, (Ticket){0});
}

void call_probe(Call *call, MPI_Comm comm, const MPI_Status *status)
{
    if (status->MPI_SOURCE == MPI_PROC_NULL)
        return;

    Communicator communicator = communicators_find(comm);
    Envelope envelope = read_status(&communicator, status);
    call->recorder->probe(call->stream, &envelope);
}
