/* A fixed amount of work of one kind, to be timed with and without the collector. */

#include "programs/work.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static void computes(void)
{
    for (volatile long i = 0; i < 1500000000; i++)
        continue;
}

/* More blocks than malloc caches for a thread, so that it would feel a lock. */
static void allocates(void)
{
    static void *volatile blocks[1000];

    for (int round = 0; round < 30000; round++) {
        for (size_t i = 0; i < 1000; i++)
            blocks[i] = malloc(16 + i % 400);
        for (size_t i = 0; i < 1000; i++)
            free(blocks[i]);
    }
}

static void calls_the_system(void)
{
    int sink = open("/dev/null", O_WRONLY);
    for (int i = 0; i < 1200000; i++)
        REQUIRE(write(sink, "x", 1) == 1);
}

static void starts_processes(void)
{
    for (int i = 0; i < 1000; i++) {
        pid_t child = 0;
        char *const arguments[] = {(char *)"/bin/true", NULL};
        REQUIRE(posix_spawn(&child, arguments[0], NULL, NULL, arguments, environ) == 0);
        wait(NULL);
    }
}

int main(int argc, char **argv)
{
    static const Scenario scenarios[] = {
        {"compute", computes},
        {"malloc", allocates},
        {"syscall", calls_the_system},
        {"children", starts_processes},
        {0},
    };
    return run_scenario(scenarios, argc, argv);
}
