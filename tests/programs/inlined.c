/* A loop that is inlined into two callers, which give it work 3:1. The tests compile it themselves,
 * so that they can move and change its source; support/inlined.h numbers its lines. */

#include "work.h"

static inline __attribute__((always_inline)) void spin(double seconds)
{
    WORK_FOR(seconds); /* The loop. */
}

static NOINLINE void much(void)
{
    spin(0.45); /* The hot call. */
}

static NOINLINE void little(void)
{
    spin(0.15);
}

int main(void)
{
    much(); /* The call of much. */
    little();
    return EXIT_SUCCESS;
}
