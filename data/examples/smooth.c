/* Adds a source term to a field, many times over. Its loops are in the wrong order. */

#include <stdio.h>

enum {
    SIZE = 2000,
    STEPS = 100,
};

static double field[SIZE][SIZE];
static double source[SIZE][SIZE];

static void add_source(double time_step)
{
    for (int column = 0; column < SIZE; column++)
        for (int row = 0; row < SIZE; row++)
            field[row][column] += time_step * source[row][column];
}

int main(void)
{
    for (int row = 0; row < SIZE; row++)
        for (int column = 0; column < SIZE; column++)
            source[row][column] = row + column;

    for (int step = 1; step <= STEPS; step++)
        add_source(1.0 / step);
    printf("%g\n", field[SIZE / 2][SIZE / 2]);
}
