/* Follows many orbits. Finding their starting points is not parallel, and limits the speed-up. */

#include <math.h>
#include <stdio.h>

enum {
    ORBITS = 20000,
    KEPLER_ITERATIONS = 1200,
    STEPS = 2500,
};

static double angles[ORBITS];

static void find_starts(void)
{
    for (int i = 0; i < ORBITS; i++) {
        for (int k = 0; k < KEPLER_ITERATIONS; k++)
            angles[i] = 0.001 * i + 0.9 * sin(angles[i]);
    }
}

static void follow(void)
{
#pragma omp parallel for
    for (int i = 0; i < ORBITS; i++) {
        for (int step = 0; step < STEPS; step++)
            angles[i] += 0.001 * (2 + cos(angles[i]));
    }
}

int main(void)
{
    find_starts();
    follow();
    printf("%g\n", angles[ORBITS / 2]);
}
