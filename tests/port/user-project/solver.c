/* A user's program, which knows the collector only as it is installed. */

#include <time.h>
#include <vmon.h>

enum {
    TURNS_PER_LOOK = 400000,
};

static __attribute__((noinline)) void solve(void)
{
    while (clock() < CLOCKS_PER_SEC / 4) {
        for (int turn = 0; turn < TURNS_PER_LOOK; turn++)
            __asm__ volatile("nop");
    }
}

int main(void)
{
    vmon_begin();
    solve();
    vmon_done();
    return 0;
}
