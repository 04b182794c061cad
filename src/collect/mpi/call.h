/* What a traced call can have done, in MPI's own terms. */
#pragma once

#include "collect/mpi/communicators.h"
#include "collect/mpi/recorder.h"

/* A process's part in a collective operation. */
typedef struct {
    Envelope envelope;
    CapturePattern pattern;
    const Group *neighbours; /* If it needs only those. */
} Collective;

/* What a request stands for. That of MPI_Isendrecv both sends and receives. */
typedef struct {
    bool sends;
    bool receives;
    bool is_collective;
    bool is_persistent;
    bool is_active;
    uint64_t serial; /* MPI may give the handle to another thread before we have let go of it. */
    Ticket ticket;   /* Of the send or the collective operation. */
    union {
        struct {
            Envelope envelope;
            int partition_count;
            int ready_partitions;
        } send;
        Collective collective;
    };
    struct {
        Communicator communicator;
        Ticket posted;
        bool may_lack_status; /* Then what was asked for is kept. */
        int peer;
        int tag;
    } receive;
} Pending;

enum {
    CALL_USUAL_REQUESTS = 16,
};

typedef struct {
    const MessageRecorder *recorder;
    Stream *stream;

    /* Where a collective operation that does not block, or a persistent one, puts its request. */
    MPI_Request *opened;
    MPI_Request *prepared;

    /* MPI overwrites the requests that it completes, and so these are copied beforehand. */
    int watched_count;
    const MPI_Request *requests;
    MPI_Request *watched;
    Pending *snapshots; /* Only where threads share MPI. */
    MPI_Status *statuses;
    void *allocation;
    MPI_Request usual_watched[CALL_USUAL_REQUESTS];
    MPI_Status usual_statuses[CALL_USUAL_REQUESTS];
} Call;

/* The counts and types that a call has for each of its peers. A step is 0 if all have the same. */
typedef struct {
    const void *counts;
    size_t count_size;
    int count_step;
    const MPI_Datatype *types;
    int type_step;
} Blocks;

uint64_t size_of_items(MPI_Count count, MPI_Datatype type);
uint64_t size_of_block(const Blocks *blocks, int index);
uint64_t size_in_status(const MPI_Status *status);

/* The sum over a communicator's members. */
uint64_t size_of_blocks(MPI_Comm comm, const Blocks *blocks);

Pending describe_send(MPI_Count count, MPI_Datatype type, int peer, int tag, MPI_Comm comm);
Pending describe_receive(int peer, MPI_Comm comm);
Pending describe_exchange(Pending send, int peer, int tag, MPI_Comm comm);
Pending describe_partitioned_send(Pending send, int partition_count);
Pending describe_partitioned_receive(int peer, int tag, MPI_Comm comm);

/* What a request has received. */
Envelope describe_arrival(const Pending *pending, const MPI_Status *status);

void call_send(Call *call, Pending send);
void call_receive(Call *call, MPI_Comm comm, const MPI_Status *status);
void call_probe(Call *call, MPI_Comm comm, const MPI_Status *status);
