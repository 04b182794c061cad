/* MPI's default error handler ends the job, so no call is checked. */

#include "apps/merge/team.h"
#include "format/rank.h"

#include <mpi.h>

enum {
    TAG_TURN,
    TAG_PART,
    TAG_NO_MORE,
};

/* Without a launcher MPI is left alone: it would start daemons, and a login node may forbid that.
 */
Team team_join(void)
{
    int rank = 0;
    int size = 1;
    int thread_support = 0;

    if (rank_from_environment() >= 0) {
        MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &thread_support);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        MPI_Comm_size(MPI_COMM_WORLD, &size);
    }

    /* Under the launcher of another MPI, each process takes itself for the only one. */
    if (size == 1 && rank_from_environment() > 0)
        size = 0;
    return (Team){rank, size};
}

void team_leave(Team team)
{
    int is_initialised = 0;
    MPI_Initialized(&is_initialised);
    if (is_initialised)
        MPI_Finalize();
}

guint64 team_sum(Team team, guint64 own)
{
    guint64 sum = own;
    if (team.size > 1)
        MPI_Allreduce(&own, &sum, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    return sum;
}

/* Each waits for its turn, so that rank 0 never holds more than one part. */
static void send_parts(const GPtrArray *parts)
{
    MPI_Recv(NULL, 0, MPI_BYTE, 0, TAG_TURN, MPI_COMM_WORLD, MPI_STATUS_IGNORE);

    for (guint i = 0; i < parts->len; i++) {
        gsize size = 0;
        const void *bytes = g_bytes_get_data(g_ptr_array_index(parts, i), &size);
        MPI_Send(bytes, (int)size, MPI_BYTE, 0, TAG_PART, MPI_COMM_WORLD);
    }
    MPI_Send(NULL, 0, MPI_BYTE, 0, TAG_NO_MORE, MPI_COMM_WORLD);
}

/* NULL after the last. */
static GBytes *receive_part(int sender)
{
    MPI_Status status;
    int size = 0;
    MPI_Probe(sender, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
    MPI_Get_count(&status, MPI_BYTE, &size);

    g_autofree void *bytes = g_malloc(size);
    MPI_Recv(bytes, size, MPI_BYTE, sender, status.MPI_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return status.MPI_TAG == TAG_PART ? g_bytes_new_take(g_steal_pointer(&bytes), size) : NULL;
}

void team_collect(Team team, const GPtrArray *parts, void (*take)(GBytes *part, gpointer data),
                  gpointer data)
{
    if (team.rank > 0) {
        send_parts(parts);
        return;
    }

    for (guint i = 0; i < parts->len; i++)
        take(g_ptr_array_index(parts, i), data);

    for (int sender = 1; sender < (int)team.size; sender++) {
        MPI_Send(NULL, 0, MPI_BYTE, sender, TAG_TURN, MPI_COMM_WORLD);
        for (GBytes *part = NULL; (part = receive_part(sender)) != NULL; g_bytes_unref(part))
            take(part, data);
    }
}
