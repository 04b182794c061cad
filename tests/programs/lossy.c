/* Does things by which a recording could lose data, or get another's. */

#include "work.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define UNTRACED __attribute__((no_instrument_function))

/* The preloaded collector has them. */
void vmon_block_begin(const char *name) __attribute__((weak));
void vmon_block_end(const char *name) __attribute__((weak));

enum {
    FILLING_BLOCKS = 4000, /* Soon give more records than are written with every flush. */
    LARGE_SIZE = 100 << 20,
    BRANCHING_DEPTH = 15, /* Gives more contexts than are written with every flush. */
};

static NOINLINE void work(void)
{
    WORK_FOR(0.2);
}

static void *work_in_thread(void *unused)
{
    work();
    return NULL;
}

static void blocks_signals(void)
{
    sigset_t all;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    REQUIRE(pthread_create(&thread, NULL, work_in_thread, NULL) == 0);
    pthread_join(thread, NULL);
}

static void resets_signals(void)
{
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    work();
}

/* Its own file gets the numbers that were closed, and must not be read through them. */
static void closes_descriptors(void)
{
    int file = open("/proc/self/exe", O_RDONLY);
    for (int descriptor = STDERR_FILENO + 1; descriptor < 100; descriptor++)
        REQUIRE(dup2(file, descriptor) == descriptor);
    work();
    REQUIRE(lseek(file, 0, SEEK_CUR) == 0);
}

static void works_in_a_child(void)
{
    if (fork() == 0)
        work();
    else
        wait(NULL);
}

static void fill_memory(void)
{
    REQUIRE(mmap(NULL, LARGE_SIZE, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0) != MAP_FAILED);
}

static void go_on_as_sleep(void)
{
    usleep(100000);
    execlp("sleep", "sleep", "0.1", NULL);
    abort();
}

static void is_large_and_starts_sleep(void)
{
    fill_memory();
    if (fork() == 0)
        go_on_as_sleep();
    wait(NULL);
}

static void has_a_large_child(void)
{
    if (fork() == 0) {
        fill_memory();
        go_on_as_sleep();
    }
    wait(NULL);
}

static void execs_at(void)
{
    char *arguments[] = {(char[]){"true"}, NULL};
    int folder = open("/bin", O_PATH);
    REQUIRE(syscall(SYS_execveat, folder, "no-such", arguments, environ, 0) < 0);
    work();
    syscall(SYS_execveat, folder, "true", arguments, (char *[]){NULL}, 0);
    abort();
}

static void go_right(int depth);

/* NOLINTBEGIN(misc-no-recursion) */
static NOINLINE void go_left(int depth)
{
    if (depth > 1) {
        go_left(depth - 1);
        go_right(depth - 1);
    }
}

static NOINLINE void go_right(int depth)
{
    if (depth > 1) {
        go_left(depth - 1);
        go_right(depth - 1);
    }
}
/* NOLINTEND(misc-no-recursion) */

static NOINLINE void beat(void)
{
    vmon_block_begin("beat");
    usleep(10000);
    vmon_block_end("beat");
}

static UNTRACED void pass_through_many_blocks(void)
{
    for (int i = 0; i < FILLING_BLOCKS; i++) {
        char name[16];
        snprintf(name, sizeof name, "%d", i);
        vmon_block_begin(name);
        vmon_block_end(name);
    }
}

static UNTRACED double wall_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* Prints the number of beats. */
static void beats(void)
{
    const char *seconds = getenv("SECONDS_TO_BEAT");
    REQUIRE(seconds != NULL);
    double end = wall_seconds() + strtod(seconds, NULL);
    go_left(BRANCHING_DEPTH);

    long count = 0;
    for (; wall_seconds() < end; count++) {
        if (count % 70 == 0)
            pass_through_many_blocks();
        beat();
    }
    printf("%ld\n", count);
    fflush(stdout);
}

static void beats_and_is_killed(void)
{
    beats();
    sleep(1);
    raise(SIGKILL);
}

int main(int argc, char **argv)
{
    static const Scenario scenarios[] = {
        {"blocks-signals", blocks_signals},
        {"resets-signals", resets_signals},
        {"closes-descriptors", closes_descriptors},
        {"works-in-a-child", works_in_a_child},
        {"is-large-and-starts-sleep", is_large_and_starts_sleep},
        {"has-a-large-child", has_a_large_child},
        {"execs-at", execs_at},
        {"beats", beats},
        {"beats-and-is-killed", beats_and_is_killed},
        {0},
    };
    return run_scenario(scenarios, argc, argv);
}
