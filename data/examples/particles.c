/* Moves particles through a field. Each step forgets to free its forces. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    CELLS = 8000000,
    PARTICLES = 250000,
    STEPS = 150,
};

static double *new_array(size_t count)
{
    double *array = malloc(count * sizeof *array);
    if (array == NULL)
        abort();
    return array;
}

static double *make_field(void)
{
    double *field = new_array(CELLS);
    for (int i = 0; i < CELLS; i++)
        field[i] = 1.0 / (1 + i);
    return field;
}

static void advance(double *positions, const double *field)
{
    double *forces = new_array(PARTICLES);
    for (int i = 0; i < PARTICLES; i++)
        forces[i] = field[(long)fabs(positions[i]) % CELLS] * sin(positions[i]);
    for (int i = 0; i < PARTICLES; i++)
        positions[i] += forces[PARTICLES - 1 - i];
}

int main(void)
{
    double *field = make_field();
    double *positions = new_array(PARTICLES);
    for (int i = 0; i < PARTICLES; i++)
        positions[i] = i;

    for (int step = 0; step < STEPS; step++)
        advance(positions, field);
    printf("%g\n", positions[1]);
    free(positions);
    free(field);
}
