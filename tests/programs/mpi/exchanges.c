/* MPI programs for four ranks, whose messages are known. The sizes are powers of two wherever a sum
 * has to show which of them were seen. */

#include "programs/work.h"

#include <limits.h>
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD

enum {
    RANKS = 4,
    ROOM = 1 << 20,
};

static int rank;
static int next;
static int previous;
static char outgoing[ROOM];
static char incoming[ROOM];
static MPI_Status statuses[64];

static void ring(void)
{
    enum {
        LAPS = 5,
        ITEMS = 100
    };
    MPI_Request requests[2];

    for (int lap = 1; lap <= LAPS; lap++) {
        if (rank == 0)
            MPI_Send(outgoing, ITEMS, MPI_DOUBLE, next, 1, WORLD);
        MPI_Recv(incoming, ITEMS, MPI_DOUBLE, MPI_ANY_SOURCE, 1, WORLD, MPI_STATUS_IGNORE);
        if (rank != 0)
            MPI_Send(outgoing, ITEMS, MPI_DOUBLE, next, 1, WORLD);

        MPI_Irecv(incoming, ITEMS, MPI_DOUBLE, previous, 2, WORLD, &requests[0]);
        MPI_Isend(outgoing, lap, MPI_DOUBLE, next, 2, WORLD, &requests[1]);
        MPI_Waitall(2, requests, statuses);
    }
    MPI_Barrier(WORLD);
}

/* The first request is null, so that an index which is taken wrongly finds nothing. */
static void complete(int way, MPI_Request requests[2])
{
    MPI_Status *ignored = way % 2 == 0 ? statuses : MPI_STATUSES_IGNORE;
    int index = 0;
    int done = 0;

    while (requests[1] != MPI_REQUEST_NULL) {
        if (way == 0)
            MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
        else if (way == 1)
            MPI_Test(&requests[1], &done, statuses);
        else if (way == 2)
            MPI_Waitany(2, requests, &index, statuses);
        else if (way == 3)
            MPI_Testany(2, requests, &index, &done, MPI_STATUS_IGNORE);
        else if (way == 4)
            MPI_Waitall(2, requests, ignored);
        else if (way == 5)
            MPI_Testall(2, requests, &done, ignored);
        else if (way == 6)
            MPI_Waitsome(2, requests, &done, (int[2]){0}, ignored);
        else
            MPI_Testsome(2, requests, &done, (int[2]){0}, ignored);
        usleep(100);
    }
}

/* 8 messages, of 1 to 128 bytes. */
static void complete_in_every_way(void)
{
    static int (*const senders[])(const void *, int, MPI_Datatype, int, int,
                                  MPI_Comm) = {MPI_Send, MPI_Ssend, MPI_Bsend};

    for (int way = 0; way < 8; way++) {
        MPI_Request requests[2] = {MPI_REQUEST_NULL};
        MPI_Irecv(incoming, ROOM, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &requests[1]);
        senders[way % 3](outgoing, 1 << way, MPI_BYTE, next, way, WORLD);
        complete(way, requests);
    }
}

/* 3 messages of 256 bytes, and then 512, 1024, 2048 and 4096. */
static void persist_and_probe(void)
{
    MPI_Request requests[2];
    MPI_Recv_init(incoming, ROOM, MPI_BYTE, previous, 10, WORLD, &requests[0]);
    MPI_Send_init(outgoing, 256, MPI_BYTE, next, 10, WORLD, &requests[1]);
    for (int turn = 0; turn < 3; turn++) {
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, statuses);
        MPI_Waitall(2, requests, statuses); /* They are inactive now, and bring nothing. */
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);

    MPI_Message message = MPI_MESSAGE_NULL;
    MPI_Issend(outgoing, 512, MPI_BYTE, next, 11, WORLD, &requests[0]);
    MPI_Mprobe(MPI_ANY_SOURCE, 11, WORLD, &message, MPI_STATUS_IGNORE);
    MPI_Mrecv(incoming, ROOM, MPI_BYTE, &message, MPI_STATUS_IGNORE);
    MPI_Isend(outgoing, 1024, MPI_BYTE, next, 12, WORLD, &requests[1]);
    MPI_Probe(previous, 12, WORLD, statuses);
    MPI_Recv(incoming, ROOM, MPI_BYTE, previous, 12, WORLD, statuses);
    REQUIRE(statuses[0].MPI_SOURCE == previous && statuses[0].MPI_TAG == 12);
    MPI_Waitall(2, requests, statuses);

    MPI_Sendrecv(outgoing, 2048, MPI_BYTE, next, 13, incoming, ROOM, MPI_BYTE, MPI_ANY_SOURCE, 13,
                 WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv_replace(incoming, 4096, MPI_BYTE, next, 14, previous, 14, WORLD, statuses);
}

/* One message of 8192 bytes, with gaps in memory, and three that are none. */
static void use_types_and_nothings(void)
{
    MPI_Datatype column = MPI_DATATYPE_NULL;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Type_vector(512, 1, 3, MPI_DOUBLE, &column);
    MPI_Type_commit(&column);
    MPI_Irecv(incoming, 5, column, previous, 20, WORLD, &request);
    MPI_Send(outgoing, 2, column, next, 20, WORLD);
    MPI_Type_free(&column);
    MPI_Wait(&request, MPI_STATUS_IGNORE);

    MPI_Sendrecv(outgoing, 1, MPI_INT, MPI_PROC_NULL, 0, incoming, 1, MPI_INT, MPI_PROC_NULL, 0,
                 WORLD, MPI_STATUS_IGNORE);
    MPI_Irecv(incoming, 1, MPI_INT, previous, 21, WORLD, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);

    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    REQUIRE(MPI_Send(outgoing, 1, MPI_INT, RANKS, 0, WORLD) != MPI_SUCCESS);
}

/* 40 messages of 16384 bytes. */
static void complete_many_at_once(void)
{
    enum {
        COUNT = 40,
        SIZE = 16384
    };
    MPI_Request requests[COUNT];

    for (int i = 0; i < COUNT; i++)
        MPI_Irecv(incoming + i * SIZE, SIZE, MPI_BYTE, previous, 30, WORLD, &requests[i]);
    for (int i = 0; i < COUNT; i++)
        MPI_Send(outgoing, SIZE, MPI_BYTE, next, 30, WORLD);
    MPI_Waitall(COUNT, requests, statuses);
}

static void every_call(void)
{
    static char attached[ROOM];
    MPI_Buffer_attach(attached, ROOM);
    complete_in_every_way();
    persist_and_probe();
    use_types_and_nothings();
    complete_many_at_once();

    /* A child must not write its parent's calls a second time. */
    if (fork() == 0)
        _exit(0);
    wait(NULL);
}

static int describe_chore(void *state, MPI_Status *status)
{
    status->MPI_SOURCE = previous;
    MPI_Status_set_cancelled(status, 0);
    return MPI_Status_set_elements(status, MPI_BYTE, 0);
}

static int free_chore(void *state)
{
    return MPI_SUCCESS;
}

static int cancel_chore(void *state, int is_complete)
{
    return MPI_SUCCESS;
}

/* A wait that fails frees its request, whose handle then goes to one that is no receive. */
static void fail_to_receive(void)
{
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    MPI_Irecv(incoming, 1, MPI_BYTE, previous, 0, WORLD, &request);
    MPI_Barrier(WORLD);
    MPI_Send(outgoing, 2, MPI_BYTE, next, 0, WORLD);
    REQUIRE(MPI_Wait(&request, MPI_STATUS_IGNORE) != MPI_SUCCESS);

    MPI_Grequest_start(describe_chore, free_chore, cancel_chore, NULL, &request);
    MPI_Grequest_complete(request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

/* 4 messages of 1 byte. Sends that complete at once may all get the same handle, and MPI need not
 * fill in all of a send's status. */
static void share_a_handle(void)
{
    enum {
        COUNT = 4
    };
    MPI_Request requests[COUNT + 2];
    MPI_Irecv(incoming, 1, MPI_INT, previous, 1, WORLD, &requests[0]);
    MPI_Cancel(&requests[0]);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);

    MPI_Isend(outgoing, 1, MPI_BYTE, MPI_PROC_NULL, 0, WORLD, &requests[COUNT]);
    MPI_Irecv(incoming, 1, MPI_BYTE, MPI_PROC_NULL, 0, WORLD, &requests[COUNT + 1]);
    for (int i = 0; i < COUNT; i++)
        MPI_Isend(outgoing, 1, MPI_BYTE, next, 0, WORLD, &requests[i]);
    for (int i = 0; i < COUNT; i++)
        MPI_Recv(incoming, 1, MPI_BYTE, previous, 0, WORLD, MPI_STATUS_IGNORE);

    memset(statuses, UCHAR_MAX, sizeof statuses);
    MPI_Waitall(COUNT + 2, requests, statuses);

    int index = 0;
    MPI_Waitany(COUNT, requests, &index, statuses);
    REQUIRE(index == MPI_UNDEFINED);
    MPI_Testsome(COUNT, requests, &index, (int[COUNT]){0}, statuses);
    REQUIRE(index == MPI_UNDEFINED);
}

static void swap(MPI_Comm comm, int peer, int size)
{
    MPI_Sendrecv(outgoing, size, MPI_BYTE, peer, 0, incoming, ROOM, MPI_BYTE, MPI_ANY_SOURCE, 0,
                 comm, MPI_STATUS_IGNORE);
}

static void communicators(void)
{
    /* World ranks 2, 0 and 3, 1. Each swaps 1 byte within its half, and 2 with its like across. */
    MPI_Comm half = MPI_COMM_NULL;
    MPI_Comm across = MPI_COMM_NULL;
    int place = 1 - rank / 2;
    MPI_Comm_split(WORLD, rank % 2, -rank, &half);
    swap(half, 1 - place, 1);
    MPI_Intercomm_create(half, 0, WORLD, 3 - rank % 2, 0, &across);
    swap(across, place, 2);
    MPI_Barrier(across);
    MPI_Comm_free(&across);
    MPI_Comm_free(&half);

    /* These get the freed handles. Only their contexts tell the two messages apart. */
    MPI_Comm copies[2];
    MPI_Request requests[2];
    MPI_Comm_dup(WORLD, &copies[0]);
    MPI_Comm_idup(WORLD, &copies[1], &requests[0]);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    if (rank == 0) {
        MPI_Isend(outgoing, 4, MPI_BYTE, 3, 0, copies[0], &requests[0]);
        MPI_Isend(outgoing, 8, MPI_BYTE, 3, 0, copies[1], &requests[1]);
        MPI_Waitall(2, requests, statuses);
    } else if (rank == 3) {
        MPI_Recv(incoming, ROOM, MPI_BYTE, 0, 0, copies[1], MPI_STATUS_IGNORE);
        MPI_Recv(incoming, ROOM, MPI_BYTE, 0, 0, copies[0], MPI_STATUS_IGNORE);
    }
    swap(MPI_COMM_SELF, 0, 16);
}

/* Arguments that MPI ignores are left invalid, as programs do. */
static void collectives(void)
{
    static const int counts[RANKS] = {1, 1, 1, 1};
    static const int offsets[RANKS] = {0, 1, 2, 3};
    MPI_Datatype at_root = rank == 1 ? MPI_INT : MPI_DATATYPE_NULL;
    MPI_Datatype elsewhere = rank != 1 ? MPI_INT : MPI_DATATYPE_NULL;
    MPI_Request request = MPI_REQUEST_NULL;
    int sum = rank;

    MPI_Bcast(incoming, 10, MPI_INT, 1, WORLD);
    MPI_Gather(rank == 1 ? MPI_IN_PLACE : outgoing, 1, elsewhere, incoming, 1, at_root, 1, WORLD);
    MPI_Scatterv(outgoing, rank == 1 ? counts : NULL, rank == 1 ? offsets : NULL, at_root,
                 rank == 1 ? MPI_IN_PLACE : incoming, 1, elsewhere, 1, WORLD);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, incoming, 2, MPI_INT, WORLD);
    MPI_Alltoall(outgoing, 3, MPI_INT, incoming, 3, MPI_INT, WORLD);
    MPI_Alltoallv(outgoing, counts, offsets, MPI_INT, incoming, counts, offsets, MPI_INT, WORLD);

    usleep(rank == 2 ? 400000 : 0);
    MPI_Iallreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    REQUIRE(sum == 0 + 1 + 2 + 3);
}

/* Rank 2 holds the token for 0.1 s in each of 5 laps. */
static NOINLINE void pass_token(void)
{
    for (int lap = 0; lap < 5; lap++) {
        if (rank != 0)
            MPI_Recv(incoming, 1, MPI_INT, previous, 0, WORLD, MPI_STATUS_IGNORE);
        usleep(rank == 2 ? 100000 : 0);
        MPI_Send(outgoing, 1, MPI_INT, next, 0, WORLD);
        if (rank == 0)
            MPI_Recv(incoming, 1, MPI_INT, previous, 0, WORLD, MPI_STATUS_IGNORE);
    }
    KEEP_FRAME();
}

static void receive_late(void)
{
    usleep(rank == 1 ? 400000 : 0);
    if (rank == 0)
        MPI_Ssend(outgoing, 1, MPI_INT, 1, 0, WORLD);
    if (rank == 1)
        MPI_Recv(incoming, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
}

/* More than the tracer's buffer holds. */
static void chatter(void)
{
    for (int i = 0; i < 200000; i++)
        swap(MPI_COMM_SELF, 0, 8);
}

static void *talk(void *tag)
{
    for (int i = 0; i < 200; i++) {
        char reply = 0;
        MPI_Request requests[2];
        MPI_Status own_statuses[2];
        MPI_Irecv(&reply, 1, MPI_BYTE, rank, *(int *)tag, WORLD, &requests[0]);
        MPI_Isend(outgoing, 1, MPI_BYTE, rank, *(int *)tag, WORLD, &requests[1]);
        MPI_Waitall(2, requests, own_statuses);
    }
    return NULL;
}

static void threads(void)
{
    static int tags[] = {1, 2, 3};
    pthread_t others[2];

    for (int i = 0; i < 2; i++)
        pthread_create(&others[i], NULL, talk, &tags[i]);
    talk(&tags[2]);
    for (int i = 0; i < 2; i++)
        pthread_join(others[i], NULL);
}

/* Rank 0's message is one that nobody wants. */
static NOINLINE void deadlock(void)
{
    if (rank == 0)
        MPI_Send(outgoing, 1, MPI_INT, next, 1, WORLD);
    MPI_Barrier(WORLD);
    alarm(2);
    MPI_Recv(incoming, 1, MPI_INT, previous, 2, WORLD, MPI_STATUS_IGNORE);
    KEEP_FRAME();
}

int main(int argc, char **argv)
{
    static const Scenario scenarios[] = {
        {"ring", ring},
        {"every-call", every_call},
        {"failure", fail_to_receive},
        {"shared-handle", share_a_handle},
        {"communicators", communicators},
        {"collectives", collectives},
        {"late-sender", pass_token},
        {"late-receiver", receive_late},
        {"chatter", chatter},
        {"threads", threads},
        {"deadlock", deadlock},
        {0},
    };

    int level =
        argc > 1 && strcmp(argv[1], "threads") == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
    int size = 0;
    MPI_Init_thread(&argc, &argv, level, &level);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    next = (rank + 1) % size;
    previous = (rank + size - 1) % size;

    int status = run_scenario(scenarios, argc, argv);
    MPI_Finalize();
    return status;
}
