/* Four processes, or four ranks, of which exactly one leaks: 1 MiB at each of 40 steps a second.
 * Of the others one is steady, one warms up, and one rises and falls. */

#include "work.h"

#include <sys/wait.h>
#include <unistd.h>

enum {
    STEPS = 100,
    STEP_NANOSECONDS = 25000000,
    BLOCK_SIZE = 1024 * 1024,
    TOOTH_STEPS = 20,
    WARM_UP_STEPS = 30,
};

typedef enum {
    STEADY,
    WARMS_UP,
    LEAKS,
    SAWS,
    ROLE_COUNT,
} Role;

static void *volatile blocks[STEPS];

static NOINLINE void take_block(int step)
{
    blocks[step] = malloc(BLOCK_SIZE);
    memset(blocks[step], 1, BLOCK_SIZE);
    KEEP_FRAME();
}

static void do_step(Role role, int step)
{
    if (role == LEAKS || role == SAWS || step < (role == WARMS_UP ? WARM_UP_STEPS : 1))
        take_block(step);

    for (int i = 0; role == SAWS && step % TOOTH_STEPS == TOOTH_STEPS - 1 && i < TOOTH_STEPS; i++)
        free(blocks[step - i]);
}

static void play(Role role)
{
    /* By the clock, so that the rate holds on a busy machine. */
    struct timespec due;
    clock_gettime(CLOCK_MONOTONIC, &due);
    if (role == LEAKS)
        printf("%d\n", getpid());

    for (int step = 0; step < STEPS; step++) {
        do_step(role, step);
        due.tv_nsec += STEP_NANOSECONDS;
        due.tv_sec += due.tv_nsec / 1000000000;
        due.tv_nsec %= 1000000000;
        REQUIRE(clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL) == 0);
    }
}

int main(void)
{
    const char *rank = getenv("OMPI_COMM_WORLD_RANK");
    Role role = rank != NULL ? (Role)strtol(rank, NULL, 10) : STEADY;

    for (Role next = WARMS_UP; rank == NULL && role == STEADY && next < ROLE_COUNT; next++) {
        if (fork() == 0)
            role = next;
    }
    play(role);
    while (wait(NULL) > 0)
        continue;
    return EXIT_SUCCESS;
}
