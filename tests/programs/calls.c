/* Calls whose number is known. The tests compile it with -finstrument-functions. */

#include "work.h"

#include <dlfcn.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    JUMPS = 1000,
    THREADS = 200,
};

static volatile long sink;
static sigjmp_buf landing;
static volatile sig_atomic_t handled;

static NOINLINE void leaf(void)
{
    sink++;
}

static NOINLINE void heavy(void)
{
    WORK_FOR(0.003);
}

static NOINLINE void light(void)
{
    WORK_FOR(0.001);
}

static NOINLINE void in_library(void)
{
    static char bytes[1 << 20];
    for (double until = cpu_seconds() + 0.002; cpu_seconds() < until;)
        memset(bytes, (int)sink++, sizeof bytes);
    sink += bytes[sink % 2];
}

static void shares(void)
{
    for (int i = 0; i < 250; i++) {
        heavy();
        light();
        in_library();
    }
}

/* NOLINTBEGIN(misc-no-recursion) */
static NOINLINE long fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

static NOINLINE void descend(int depth, void (*at_bottom)(void))
{
    if (depth > 1)
        descend(depth - 1, at_bottom);
    else
        at_bottom();
    KEEP_FRAME();
}
/* NOLINTEND(misc-no-recursion) */

static void counts(void)
{
    sink = fibonacci(20);
    for (int i = 0; i < 12345; i++)
        leaf();
}

static void too_deep(void)
{
    descend(10000, leaf);
    light();
}

static NOINLINE void deep_work(void)
{
    WORK_FOR(0.3);
}

static void half_at_depth(void)
{
    descend(20, deep_work);
    deep_work();
}

static NOINLINE void jump(void)
{
    leaf();
    siglongjmp(landing, 1);
}

/* Its frame is larger than those that the jump has left. */
static NOINLINE void after_landing(void)
{
    volatile char room[4096];
    room[0] = 0;
    sink += room[0];
    leaf();
}

static void jumps(void)
{
    for (volatile int i = 0; i < JUMPS; i++) {
        if (sigsetjmp(landing, 0) == 0)
            descend(4, jump);
        if (i % 2 == 0)
            after_landing();
    }
    WORK_FOR(0.2);
}

static void on_alarm(int number)
{
    leaf();
    handled++;
}

static NOINLINE void tiny(void)
{
    sink++;
}

static void signals(void)
{
    static char handler_stack[128 * 1024];
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm, .sa_flags = SA_ONSTACK}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);

    long calls = 0;
    for (; handled < 1000; calls++)
        tiny();
    signal(SIGALRM, SIG_IGN);
    printf("%d %ld\n", (int)handled, calls);
}

static void *run_thread(void *unused)
{
    for (int i = 0; i < 100; i++)
        leaf();
    return NULL;
}

static void threads(void)
{
    for (int i = 0; i < THREADS / 2; i++) {
        pthread_t pair[2];
        REQUIRE(pthread_create(&pair[0], NULL, run_thread, NULL) == 0);
        REQUIRE(pthread_create(&pair[1], NULL, run_thread, NULL) == 0);
        pthread_join(pair[0], NULL);
        pthread_join(pair[1], NULL);
    }
}

static void forks(void)
{
    for (int i = 0; i < 10; i++)
        leaf();
    if (fork() == 0) {
        heavy();
        leaf();
        _exit(EXIT_SUCCESS);
    }
    wait(NULL);
    execlp("true", "true", NULL);
}

static void work_and_exit(void)
{
    WORK_FOR(0.1);
    exit(EXIT_SUCCESS);
}

static void exits(void)
{
    descend(5, work_and_exit);
}

static void killed(void)
{
    shares();
    raise(SIGKILL);
}

static NOINLINE void sleep_long(void)
{
    usleep(4400000); /* More than 2^32 ns. */
}

static void sleeps(void)
{
    sleep_long();
}

static void hot(void)
{
    for (long i = 0; i < 20000000; i++)
        tiny();
}

static NOINLINE void growing(double seconds)
{
    if (seconds > 0)
        WORK_FOR(seconds);
}

static void grows(void)
{
    for (int i = 0; i < 10040; i++)
        growing(i < 10000 ? 0 : 0.01);
}

/* Both plugins come to lie at the same address. */
static void plugins(void)
{
    for (int i = 0; i < 30; i++) {
        void *plugin = dlopen(i % 3 == 0 ? "./one.so" : "./two.so", RTLD_NOW);
        REQUIRE(plugin != NULL);
        void (*routine)(double) = dlsym(plugin, "plugin_run");
        routine(0);
        dlclose(plugin);
    }
}

int main(int argc, char **argv)
{
    static const Scenario scenarios[] = {
        {"shares", shares},   {"counts", counts},   {"too-deep", too_deep},
        {"jumps", jumps},     {"signals", signals}, {"half-at-depth", half_at_depth},
        {"threads", threads}, {"forks", forks},     {"exits", exits},
        {"killed", killed},   {"sleeps", sleeps},   {"hot", hot},
        {"plugins", plugins}, {"grows", grows},     {0},
    };
    return run_scenario(scenarios, argc, argv);
}
