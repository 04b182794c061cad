#include "collect/mpi/neighbours.h"

#include <stdlib.h>

/* The destinations in the order of a call's blocks, and then any further sources. */
typedef struct {
    int *ranks; /* NULL if they are not known. */
    int destination_count;
    int count;
} Edges;

static Edges edges_in_grid(MPI_Comm comm)
{
    int dimensions = 0;
    PMPI_Cartdim_get(comm, &dimensions);
    int *ranks = calloc(2 * (size_t)dimensions + 1, sizeof(int));
    for (int i = 0; ranks != NULL && i < dimensions; i++)
        PMPI_Cart_shift(comm, i, 1, &ranks[2 * i], &ranks[2 * i + 1]);
    return (Edges){ranks, 2 * dimensions, 2 * dimensions};
}

static Edges edges_in_graph(MPI_Comm comm)
{
    int rank = 0;
    int count = 0;
    PMPI_Comm_rank(comm, &rank);
    PMPI_Graph_neighbors_count(comm, rank, &count);
    int *ranks = calloc((size_t)count + 1, sizeof(int));
    if (ranks != NULL)
        PMPI_Graph_neighbors(comm, rank, count, ranks);
    return (Edges){ranks, count, count};
}

static Edges edges_in_distributed_graph(MPI_Comm comm)
{
    int sources = 0;
    int destinations = 0;
    int is_weighted = 0;
    PMPI_Dist_graph_neighbors_count(comm, &sources, &destinations, &is_weighted);

    int count = destinations + sources;
    int *ranks = calloc(2 * (size_t)count + 1, sizeof(int));
    if (ranks != NULL) {
        int *weights = ranks + count;
        PMPI_Dist_graph_neighbors(comm, sources, ranks + destinations, weights + destinations,
                                  destinations, ranks, weights);
    }
    return (Edges){ranks, destinations, count};
}

static Edges find_edges(MPI_Comm comm)
{
    int topology = MPI_UNDEFINED;
    PMPI_Topo_test(comm, &topology);

    switch (topology) {
    case MPI_CART:
        return edges_in_grid(comm);
    case MPI_GRAPH:
        return edges_in_graph(comm);
    case MPI_DIST_GRAPH:
        return edges_in_distributed_graph(comm);
    default:
        return (Edges){0};
    }
}

static int compare_ranks(const void *first, const void *second)
{
    int a = *(const int *)first;
    int b = *(const int *)second;
    return (a > b) - (a < b);
}

const Group *neighbours_find(MPI_Comm comm)
{
    Edges edges = find_edges(comm);
    if (edges.ranks == NULL)
        return NULL;

    Communicator communicator = communicators_find(comm);
    for (int i = 0; i < edges.count; i++)
        edges.ranks[i] = communicator_world_rank(&communicator, edges.ranks[i]);
    qsort(edges.ranks, edges.count, sizeof(int), compare_ranks);

    int kept = 0;
    for (int i = 0; i < edges.count; i++) {
        int rank = edges.ranks[i];
        bool is_repeated = kept > 0 && edges.ranks[kept - 1] == rank;
        if (rank >= 0 && rank != groups_own_rank() && !is_repeated)
            edges.ranks[kept++] = rank;
    }

    const Group *neighbours = groups_intern(edges.ranks, kept);
    free(edges.ranks);
    return neighbours;
}

uint64_t size_to_neighbours(MPI_Comm comm, const Blocks *blocks)
{
    Edges edges = find_edges(comm);
    uint64_t sum = 0;

    for (int i = 0; edges.ranks != NULL && i < edges.destination_count; i++) {
        if (edges.ranks[i] != MPI_PROC_NULL)
            sum += size_of_block(blocks, i);
    }
    free(edges.ranks);
    return sum;
}
