/* Molecular dynamics of Lennard-Jones atoms. Each rank owns a block of them, and copies of the
 * blocks travel around a ring so that every atom meets every other.
 *
 *     mpicc -O2 -g md.c -o md -lm
 *     mpirun -np 4 vmon --messages -o run ./md
 *
 * Every few steps rank 0 analyses its atoms all by itself, and so sends its block late, for the
 * displays to find. "./md plain" leaves that out. */

#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EDGE = 9,
    ATOMS = EDGE * EDGE * EDGE, /* Of each rank. */
    STEPS = 40,
    STEPS_PER_ANALYSIS = 4,
    WAVE_NUMBERS = 8,
    TAG_BLOCK = 1,
};

#define SPACING 1.1
#define TIME_STEP 0.002

typedef struct {
    double x, y, z;
} Vector;

static Vector positions[ATOMS];
static Vector velocities[ATOMS];
static Vector forces[ATOMS];

static Vector between(Vector from, Vector to)
{
    return (Vector){to.x - from.x, to.y - from.y, to.z - from.z};
}

static double square(Vector vector)
{
    return vector.x * vector.x + vector.y * vector.y + vector.z * vector.z;
}

static void add_scaled(Vector *sum, double factor, Vector vector)
{
    sum->x += factor * vector.x;
    sum->y += factor * vector.y;
    sum->z += factor * vector.z;
}

/* The ranks' cubes of atoms lie side by side. */
static void place_atoms(int rank)
{
    Vector *next = positions;
    for (int x = 0; x < EDGE; x++) {
        for (int y = 0; y < EDGE; y++) {
            for (int z = 0; z < EDGE; z++)
                *next++ = (Vector){SPACING * (rank * EDGE + x), SPACING * y, SPACING * z};
        }
    }
}

/* Returns our atoms' half of the potential energy. */
static double interact(const Vector *visitors)
{
    double energy = 0;

    for (int i = 0; i < ATOMS; i++) {
        for (int j = 0; j < ATOMS; j++) {
            Vector apart = between(visitors[j], positions[i]);
            if (square(apart) == 0)
                continue;

            double inverse = 1 / square(apart);
            double sixth = inverse * inverse * inverse;
            add_scaled(&forces[i], 24 * inverse * sixth * (2 * sixth - 1), apart);
            energy += 2 * sixth * (sixth - 1);
        }
    }
    return energy;
}

static double compute_forces(int rank, int size)
{
    static Vector visitors[ATOMS];
    memcpy(visitors, positions, sizeof visitors);
    memset(forces, 0, sizeof forces);
    double energy = interact(visitors);

    for (int shift = 1; shift < size; shift++) {
        MPI_Sendrecv_replace(visitors, 3 * ATOMS, MPI_DOUBLE, (rank + 1) % size, TAG_BLOCK,
                             (rank + size - 1) % size, TAG_BLOCK, MPI_COMM_WORLD,
                             MPI_STATUS_IGNORE);
        energy += interact(visitors);
    }
    return energy;
}

/* The highest peak of the structure factor, by Debye's formula. */
static double analyse_structure(void)
{
    double highest = 0;

    for (int wave = 1; wave <= WAVE_NUMBERS; wave++) {
        double sum = 0;
        for (int i = 0; i < ATOMS; i++) {
            for (int j = 0; j < i; j++) {
                double phase = wave * sqrt(square(between(positions[i], positions[j])));
                sum += sin(phase) / phase;
            }
        }
        highest = fmax(highest, 1 + 2 * sum / ATOMS);
    }
    return highest;
}

/* Half a step of the velocities. Returns the kinetic energy. */
static double kick(void)
{
    double energy = 0;
    for (int i = 0; i < ATOMS; i++) {
        add_scaled(&velocities[i], TIME_STEP / 2, forces[i]);
        energy += square(velocities[i]) / 2;
    }
    return energy;
}

int main(int argc, char **argv)
{
    int rank = 0;
    int size = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int analyses = rank == 0 && !(argc > 1 && strcmp(argv[1], "plain") == 0);

    place_atoms(rank);
    double own_energies[2] = {compute_forces(rank, size)};
    double peak = 0;

    for (int step = 0; step < STEPS; step++) {
        kick();
        for (int i = 0; i < ATOMS; i++)
            add_scaled(&positions[i], TIME_STEP, velocities[i]);
        if (analyses && step % STEPS_PER_ANALYSIS == 0)
            peak = analyse_structure();
        own_energies[1] = compute_forces(rank, size);
        own_energies[1] += kick();
    }

    double energies[2];
    MPI_Reduce(own_energies, energies, 2, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("energy %.1f at the start, %.1f at the end; structure peak %.2f\n", energies[0],
               energies[1], peak);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
