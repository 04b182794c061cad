/* For -pg: two callers share a leaf 1:3, and the second reaches it through a cycle. */

#include "work.h"

static NOINLINE void leaf(void)
{
    WORK_FOR(0.002);
}

static NOINLINE void direct(void)
{
    for (int i = 0; i < 50; i++)
        leaf();
}

static void pong(int turns);

/* NOLINTNEXTLINE(misc-no-recursion): the cycle is the point. */
static NOINLINE void ping(int turns)
{
    if (turns > 0)
        pong(turns - 1);
    KEEP_FRAME();
}

/* NOLINTNEXTLINE(misc-no-recursion): likewise. */
static NOINLINE void pong(int turns)
{
    leaf();
    ping(turns);
    KEEP_FRAME();
}

int main(void)
{
    direct();
    ping(150);
    return EXIT_SUCCESS;
}
