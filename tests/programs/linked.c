/* Works 3:1 in two threads, and controls the collector if it is built with BY_HAND. */

#include "work.h"

#include <pthread.h>

#ifdef BY_HAND
#include <vmon.h>
#else
#define vmon_begin()
#define vmon_pause()
#define vmon_resume()
#define vmon_done_task(rank)
#define vmon_block_begin(name)
#define vmon_block_end(name)
#endif

enum {
    LEAK_SIZE = 8 * 1024 * 1024,
};

/* The collector has a function of this name too. */
int settings(void);
int settings(void)
{
    return 0;
}

static NOINLINE void unwanted(void)
{
#ifdef BY_HAND
    vmon_block_begin("unwanted");
    WORK_FOR(0.1);
    vmon_block_end("unwanted");
#endif
}

static NOINLINE void heavy(void)
{
    WORK_FOR(0.3);
}

static NOINLINE void *light(void *unused)
{
    WORK_FOR(0.2);
    return NULL;
}

static void leak(void)
{
    static char *volatile kept;
    vmon_block_begin("leak");
    kept = malloc(LEAK_SIZE);
    memset(kept, 1, LEAK_SIZE);
    vmon_block_end("leak");
}

int main(void)
{
    unwanted();
    vmon_begin();

    for (int i = 0; i < 2; i++) {
        vmon_block_begin("solve");
        heavy();
        leak();
        vmon_block_end("solve");

        vmon_pause();
        unwanted();
        vmon_resume();
    }

    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, light, NULL) == 0);
    pthread_join(thread, NULL);

    vmon_block_end("Solve");
    vmon_done_task(7);
    unwanted();
    return settings();
}
