/* Solves Poisson's equation on a square by conjugate gradients. Each rank has a strip of rows.
 *
 *     mpicc -O2 -g cg.c -o cg -lm
 *     mpirun -np 4 vmon --messages -o run ./cg
 *
 * Rank 0 gets twice the rows of the others, for the displays to find. "./cg even" mends that. */

#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 1200,
    MOST_ITERATIONS = 100,
    TAG_UPWARDS = 1,
    TAG_DOWNWARDS = 2,
};

#define TOLERANCE 1e-8

/* A vector has a row before the strip's own and one after, for the neighbours' edges. */
typedef struct {
    int rows;
    int above;
    int below;
} Strip;

static Strip divide_rows(int rank, int size, int is_even)
{
    int extra = is_even ? 0 : 1;
    int first = rank == 0 ? 0 : SIDE * (rank + extra) / (size + extra);
    int end = SIDE * (rank + 1 + extra) / (size + extra);

    return (Strip){end - first, rank > 0 ? rank - 1 : MPI_PROC_NULL,
                   rank + 1 < size ? rank + 1 : MPI_PROC_NULL};
}

static double *new_vector(const Strip *strip)
{
    double *vector = calloc((size_t)(strip->rows + 2) * SIDE, sizeof(double));
    if (vector == NULL)
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    return vector;
}

static void exchange_edges(const Strip *strip, double *vector)
{
    double *last_row = vector + (size_t)strip->rows * SIDE;
    MPI_Request requests[4];

    MPI_Irecv(vector, SIDE, MPI_DOUBLE, strip->above, TAG_DOWNWARDS, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(last_row + SIDE, SIDE, MPI_DOUBLE, strip->below, TAG_UPWARDS, MPI_COMM_WORLD,
              &requests[1]);
    MPI_Isend(vector + SIDE, SIDE, MPI_DOUBLE, strip->above, TAG_UPWARDS, MPI_COMM_WORLD,
              &requests[2]);
    MPI_Isend(last_row, SIDE, MPI_DOUBLE, strip->below, TAG_DOWNWARDS, MPI_COMM_WORLD,
              &requests[3]);

    MPI_Status statuses[4];
    MPI_Waitall(4, requests, statuses);
}

/* The five-point Laplacian, with zeros all around the square. */
static void multiply(const Strip *strip, const double *vector, double *product)
{
    for (int row = 1; row <= strip->rows; row++) {
        for (int column = 0; column < SIDE; column++) {
            int at = row * SIDE + column;
            double left = column > 0 ? vector[at - 1] : 0;
            double right = column + 1 < SIDE ? vector[at + 1] : 0;
            product[at] = 4 * vector[at] - left - right - vector[at - SIDE] - vector[at + SIDE];
        }
    }
}

static double dot(const Strip *strip, const double *first, const double *second)
{
    double sum = 0;
    for (int at = SIDE; at < (strip->rows + 1) * SIDE; at++)
        sum += first[at] * second[at];

    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return sum;
}

/* target = kept * target + added * source */
static void combine(const Strip *strip, double kept, double *target, double added,
                    const double *source)
{
    for (int at = SIDE; at < (strip->rows + 1) * SIDE; at++)
        target[at] = kept * target[at] + added * source[at];
}

/* Returns the solution's product with the right-hand side, which grows towards its limit. */
static double solve(const Strip *strip, const double *load, double *solution)
{
    double *residual = new_vector(strip);
    double *direction = new_vector(strip);
    double *product = new_vector(strip);
    combine(strip, 0, residual, 1, load);
    combine(strip, 0, direction, 1, load);
    double error = dot(strip, residual, residual);

    for (int iteration = 0; iteration < MOST_ITERATIONS && sqrt(error) > TOLERANCE; iteration++) {
        exchange_edges(strip, direction);
        multiply(strip, direction, product);

        double step = error / dot(strip, direction, product);
        combine(strip, 1, solution, step, direction);
        combine(strip, 1, residual, -step, product);

        double new_error = dot(strip, residual, residual);
        combine(strip, new_error / error, direction, 1, residual);
        error = new_error;
    }

    free(product);
    free(direction);
    free(residual);
    return dot(strip, solution, load);
}

int main(int argc, char **argv)
{
    int rank = 0;
    int size = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    Strip strip = divide_rows(rank, size, argc > 1 && strcmp(argv[1], "even") == 0);
    double *load = new_vector(&strip);
    double *solution = new_vector(&strip);
    for (int at = SIDE; at < (strip.rows + 1) * SIDE; at++)
        load[at] = 1.0 / SIDE / SIDE;

    double energy = solve(&strip, load, solution);
    if (rank == 0)
        printf("energy %.6f\n", energy);

    free(solution);
    free(load);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
