/* driver SECONDS KERNEL...: calls each kernel for that much CPU time, and prints its name and the
 * nanoseconds that a call took. The kernels are linked in, with -rdynamic. */

#include "kernels.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef void Kernel(int n, double *a, double *b, double *c);

static _Alignas(64) double arrays[3][SIDE * SIDE + 64];

static double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void fill(void)
{
    for (int i = 0; i < SIDE * SIDE; i++) {
        arrays[0][i] = 1;
        arrays[1][i] = 0.25 + (i * 37 % 101) / 202.0;
        arrays[2][i] = 1 + (i * 53 % 103) / 103.0;
    }
}

/* Reading the clock is a system call, so it is done ever more rarely, up to once a millisecond. */
static double time_calls(Kernel *kernel, double seconds)
{
    double start = cpu_seconds();
    double spent = 0;
    long calls = 0;

    for (long batch = 1; spent < seconds; calls += batch) {
        if (calls > 0 && spent / (double)calls * (double)batch < 1e-3)
            batch *= 2;
        for (long i = 0; i < batch; i++)
            kernel(LENGTH, arrays[0], arrays[1], arrays[2]);
        spent = cpu_seconds() - start;
    }
    return spent / (double)calls;
}

int main(int argc, char **argv)
{
    for (int i = 2; i < argc; i++) {
        Kernel *kernel = (Kernel *)dlsym(RTLD_DEFAULT, argv[i]);
        if (kernel == NULL) {
            fprintf(stderr, "there is no kernel %s\n", argv[i]);
            return 1;
        }
        fill();
        printf("%s %.0f\n", argv[i], 1e9 * time_calls(kernel, strtod(argv[1], NULL)));
    }
    return 0;
}
