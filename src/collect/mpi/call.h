/* What a traced call can have done, in MPI's own terms. */
#pragma once

#include "collect/mpi/communicators.h"
#include "collect/mpi/recorder.h"

typedef enum {
    PENDING_NOTHING,
    PENDING_SEND,
    PENDING_RECEIVE,
    PENDING_COLLECTIVE,
} PendingKind;

/* What a request stands for. */
typedef struct {
    PendingKind kind;
    bool is_persistent;
    bool is_active;
    uint64_t serial; /* MPI may give the handle to another thread before we have let go of it. */
    Ticket ticket;
    union {
        Communicator communicator; /* Of a receive. */
        Envelope envelope;         /* Of a send. */
    };
} Pending;

enum {
    CALL_USUAL_REQUESTS = 16,
};

typedef struct {
    const MessageRecorder *recorder;
    Stream *stream;
    MPI_Request *opened; /* Where a collective operation that does not block puts its request. */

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

uint64_t size_of_items(int count, MPI_Datatype type);

/* The sum over a communicator's members. `type_step` is 0 if all have one type. */
uint64_t size_of_blocks(MPI_Comm comm, const int *counts, const MPI_Datatype *types, int type_step);

Pending describe_send(int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm);
Pending describe_receive(int peer, MPI_Comm comm);
Envelope describe_arrival(const Communicator *communicator, const MPI_Status *status);

void call_send(Call *call, Pending send);
void call_receive(Call *call, MPI_Comm comm, const MPI_Status *status);
void call_probe(Call *call, MPI_Comm comm, const MPI_Status *status);

/* False for an intercommunicator, where most of a collective call's arguments may be undefined. */
bool call_is_among_one_group(MPI_Comm comm);

/* `root` is -1 if there is none. */
void call_attend(Call *call, MPI_Comm comm, CapturePattern pattern, int root, uint64_t bytes);
