/* Allocates a block at each step, and never frees it. */

#include "../work.h"

enum {
    STEP_COUNT = 100,
    BLOCK_SIZE = 1 << 20,
};

static char *volatile latest;

static NOINLINE void record_step(void)
{
    char *block = malloc(BLOCK_SIZE); /* The responsible line. */
    latest = memset(block, 1, BLOCK_SIZE);
}

int main(void)
{
    for (int step = 0; step < STEP_COUNT; step++) {
        record_step();
        WORK_FOR(0.01);
    }
}
