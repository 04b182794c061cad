/* Many calls of a tiny routine, or many empty parallel regions. Prints the microseconds taken. */

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static volatile long sink;

static __attribute__((noinline)) void tiny(long number)
{
    sink = number;
}

int main(int argc, char **argv)
{
    long count = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
    double start = omp_get_wtime();

    if (argc > 1 && strcmp(argv[1], "calls") == 0) {
        for (long i = 0; i < count; i++)
            tiny(i);
    } else {
        for (long i = 0; i < count; i++) {
#pragma omp parallel
            __asm__ volatile("");
        }
    }
    printf("%.0f\n", (omp_get_wtime() - start) * 1e6);
    return EXIT_SUCCESS;
}
