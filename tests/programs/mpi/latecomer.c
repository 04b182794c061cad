/* MPI programs for three ranks, in steps. Each step begins with a barrier, after which rank 0 comes
 * late to a call that rank 1 needs. */

#include "programs/work.h"

#include <mpi.h>

#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION == 4
#include <mpi-ext.h>
#define MPI_Allreduce_init MPIX_Allreduce_init
#define MPI_Bcast_init MPIX_Bcast_init
#endif

#define IGNORE MPI_STATUS_IGNORE

enum {
    LATE_MICROSECONDS = 60000,
    ROOM = 64,
};

static MPI_Comm everyone;
static int rank;
static int outgoing[ROOM];
static int incoming[ROOM];

static void step(void)
{
    MPI_Barrier(everyone);
    if (rank == 0)
        usleep(LATE_MICROSECONDS);
}

static MPI_Group group_of(int member)
{
    MPI_Group all;
    MPI_Group one;
    MPI_Comm_group(everyone, &all);
    MPI_Group_incl(all, 1, &member, &one);
    MPI_Group_free(&all);
    return one;
}

static void access_and_expose(MPI_Win window, int origin, int target)
{
    MPI_Group partner = group_of(rank == origin ? target : origin);

    if (rank == target)
        MPI_Win_post(partner, 0, window);
    if (rank == origin)
        MPI_Win_start(partner, 0, window);

    /* It has begun in time, so that it is the end of the access that is late. */
    if (origin == 0)
        step();
    if (rank == origin)
        MPI_Win_complete(window);
    if (rank == target)
        MPI_Win_wait(window);
    MPI_Group_free(&partner);
}

static void windows(void)
{
    MPI_Win window;
    int *memory = NULL;
    MPI_Request request;

    step();
    MPI_Win_allocate(sizeof incoming, sizeof(int), MPI_INFO_NULL, everyone, &memory, &window);
    MPI_Win_fence(0, window);
    MPI_Put(&rank, 1, MPI_INT, (rank + 1) % 3, 0, 1, MPI_INT, window);
    MPI_Put(&rank, 1, MPI_INT, MPI_PROC_NULL, 0, 1, MPI_INT, window);
    step();
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
    REQUIRE(memory[0] == (rank + 2) % 3);

    step();
    access_and_expose(window, 1, 0);
    access_and_expose(window, 0, 1);

    step();
    MPI_Win_free(&window);

    step();
    MPI_Win_allocate_shared(sizeof incoming, sizeof(int), MPI_INFO_NULL, everyone, &memory,
                            &window);
    MPI_Win_lock(MPI_LOCK_SHARED, rank, 0, window);
    MPI_Rget_accumulate(NULL, 0, MPI_INT, incoming, 4, MPI_INT, rank, 0, 4, MPI_INT, MPI_NO_OP,
                        window, &request);
    MPI_Wait(&request, IGNORE);
    MPI_Compare_and_swap(outgoing, outgoing + 1, incoming, MPI_INT, rank, 0, window);
    MPI_Win_unlock(rank, window);
    MPI_Win_free(&window);
}

static void files(void)
{
    MPI_File file;
    MPI_Request request;

    step();
    MPI_File_open(everyone, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    step();
    MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
    step();
    MPI_File_write_ordered(file, &rank, 1, MPI_INT, IGNORE);
    step();
    MPI_File_iwrite_at_all(file, 3 + 2 * rank, outgoing, 2, MPI_INT, &request);
    MPI_Wait(&request, IGNORE);
    step();
    MPI_File_close(&file);

    /* It asks for more than the nine numbers that are there. */
    MPI_Allreduce(MPI_IN_PLACE, outgoing, 1, MPI_INT, MPI_SUM, everyone);
    MPI_File_open(MPI_COMM_SELF, "data", MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
    MPI_File_read_at(file, 0, incoming, sizeof incoming, MPI_BYTE, IGNORE);
    REQUIRE(incoming[2] == 2);
    MPI_File_close(&file);
}

/* In a row of three, with rank 1 at one end. Rank 2 is at the other, and comes last of all. */
static void neighbours(void)
{
    static const int places[] = {1, 0, 2};
    MPI_Comm ordered;
    MPI_Comm row;
    MPI_Request request;
    MPI_Comm_split(everyone, 0, places[rank], &ordered);
    MPI_Cart_create(ordered, 1, (int[]){3}, (int[]){0}, 0, &row);

    for (int is_blocking = 0; is_blocking < 2; is_blocking++) {
        step();
        if (rank == 2)
            usleep(2 * LATE_MICROSECONDS);
        if (is_blocking) {
            MPI_Neighbor_alltoall(outgoing, 1, MPI_INT, incoming, 1, MPI_INT, row);
        } else {
            MPI_Ineighbor_alltoallv(outgoing, (int[]){2, 2}, (int[]){0, 2}, MPI_INT, incoming,
                                    (int[]){2, 2}, (int[]){0, 2}, MPI_INT, row, &request);
            MPI_Wait(&request, IGNORE);
        }
    }
}

static void persistent(void)
{
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Allreduce_init(&rank, incoming, 1, MPI_INT, MPI_SUM, everyone, MPI_INFO_NULL, &requests[0]);
    MPI_Bcast_init(outgoing, 8, MPI_INT, 0, everyone, MPI_INFO_NULL, &requests[1]);

    for (int i = 0; i < 2; i++) {
        step();
        MPI_Start(&requests[i]);
        MPI_Wait(&requests[i], IGNORE);
    }
    MPI_Startall(2, requests);
    MPI_Waitall(2, requests, statuses);
    REQUIRE(incoming[0] == 3);
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

static void large(void)
{
#if MPI_VERSION >= 4
    static const MPI_Count counts[] = {1, 1, 1};
    static const MPI_Aint offsets[] = {0, 1, 2};

    step();
    if (rank == 0)
        MPI_Send_c(outgoing, 1, MPI_INT, 1, 0, everyone);
    if (rank == 1)
        MPI_Recv_c(incoming, ROOM, MPI_INT, MPI_ANY_SOURCE, 0, everyone, IGNORE);
    step();
    MPI_Alltoallv_c(outgoing, counts, offsets, MPI_INT, incoming, counts, offsets, MPI_INT,
                    everyone);
#endif
}

static void exchanges(void)
{
#if MPI_VERSION >= 4
    int next = (rank + 1) % 3;
    int previous = (rank + 2) % 3;
    MPI_Request request;

    step();
    MPI_Isendrecv(outgoing, 1, MPI_INT, next, 1, incoming, ROOM, MPI_INT, previous, 1, everyone,
                  &request);
    MPI_Wait(&request, IGNORE);
    step();
    MPI_Isendrecv(outgoing, 2, MPI_INT, next, 2, incoming, ROOM, MPI_INT, MPI_ANY_SOURCE,
                  MPI_ANY_TAG, everyone, &request);
    MPI_Wait(&request, IGNORE);

    /* This receive must not be given the message that the wildcards took. */
    MPI_Sendrecv(outgoing, 4, MPI_INT, next, 2, incoming, ROOM, MPI_INT, previous, 2, everyone,
                 IGNORE);
#endif
}

/* Only the last partition is late. */
static void partitions(void)
{
#if MPI_VERSION >= 4
    MPI_Request request = MPI_REQUEST_NULL;
    if (rank == 0)
        MPI_Psend_init(outgoing, 4, 2, MPI_INT, 1, 0, everyone, MPI_INFO_NULL, &request);
    if (rank == 1)
        MPI_Precv_init(incoming, 2, 4, MPI_INT, 0, 0, everyone, MPI_INFO_NULL, &request);

    for (int i = 0; i < 2; i++) {
        if (rank != 2)
            MPI_Start(&request);
        if (rank == 0)
            MPI_Pready_range(0, 2, request);
        step();
        if (rank == 0)
            MPI_Pready(3, request);
        MPI_Wait(&request, IGNORE);
    }
    if (rank != 2)
        MPI_Request_free(&request);
#endif
}

#ifdef MPI_SESSION_NULL
static int run_in_session(void)
{
    MPI_Session session;
    MPI_Group world;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Group_from_session_pset(session, "mpi://WORLD", &world);
    MPI_Comm_create_from_group(world, "all", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &everyone);
    MPI_Group_free(&world);
    MPI_Comm_rank(everyone, &rank);

    step();
    if (rank == 0)
        MPI_Send(outgoing, 1, MPI_INT, 1, 0, everyone);
    if (rank == 1)
        MPI_Recv(incoming, 1, MPI_INT, 0, 0, everyone, IGNORE);
    MPI_Comm_free(&everyone);
    return MPI_Session_finalize(&session);
}
#endif

int main(int argc, char **argv)
{
    static const Scenario scenarios[] = {
        {"windows", windows},       {"files", files},
        {"neighbours", neighbours}, {"persistent", persistent},
        {"large", large},           {"exchanges", exchanges},
        {"partitions", partitions}, {0},
    };

    if (argc > 1 && strcmp(argv[1], "version") == 0)
        return printf("%d", MPI_VERSION) < 0;
#ifdef MPI_SESSION_NULL
    if (argc > 1 && strcmp(argv[1], "session") == 0)
        return run_in_session();
#endif

    MPI_Init(&argc, &argv);
    everyone = MPI_COMM_WORLD;
    MPI_Comm_rank(everyone, &rank);
    int status = run_scenario(scenarios, argc, argv);
    MPI_Finalize();
    return status;
}
