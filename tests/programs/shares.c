/* Two functions that work 3:1. The argument is the CPU time in all. */

#include "work.h"

static NOINLINE void heavy(double seconds)
{
    WORK_FOR(3 * seconds); /* The hot line. */
}

static NOINLINE void light(double seconds)
{
    WORK_FOR(seconds);
}

int main(int argc, char **argv)
{
    double quarter = (argc > 1 ? strtod(argv[1], NULL) : 2) / 4;

    for (int i = 0; i < 2; i++) {
        heavy(quarter / 2);
        light(quarter / 2);
    }
    puts("done");
    return EXIT_SUCCESS;
}
