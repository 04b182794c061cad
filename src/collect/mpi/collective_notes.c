#include "collect/mpi/collective_notes.h"

#include "collect/mpi/neighbours.h"

static Ticket record_neighbourhood(Call *call, const Collective *collective, int centre,
                                   uint64_t bytes, bool is_open)
{
    uint64_t context = context_derive(collective->envelope.context, CONTEXT_NEIGHBOURS, centre);
    return call->recorder->begin_collective(call->stream, &(Envelope){context, centre, 0, bytes},
                                            CAPTURE_PATTERN_FROM_ROOT, is_open);
}

/* Among neighbours, each process is the root of an operation of its own, which its neighbours
 * join. So nobody is taken to wait for a process that it exchanges nothing with. */
Ticket collective_record(Call *call, const Collective *collective, bool is_open)
{
    const Group *neighbours = collective->neighbours;
    if (neighbours == NULL)
        return call->recorder->begin_collective(call->stream, &collective->envelope,
                                                collective->pattern, is_open);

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
