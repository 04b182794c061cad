/* Programs of different shapes, each with a known cost per function. */

#include "work.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <threads.h>
#include <ucontext.h>
#include <unistd.h>

#define UNIT 0.3

static NOINLINE void first_work(void)
{
    WORK_FOR(UNIT);
}

static NOINLINE void second_work(void)
{
    WORK_FOR(2 * UNIT);
}

static NOINLINE void third_work(void)
{
    WORK_FOR(1.5 * UNIT);
}

static void *run_posix_thread(void *unused)
{
    first_work();
    return NULL;
}

static int run_c11_thread(void *unused)
{
    second_work();
    return 0;
}

/* As thread pools do, it starts its threads with every signal blocked. */
static void threads(void)
{
    sigset_t all;
    pthread_t posix_thread;
    thrd_t c11_thread;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, NULL);
    REQUIRE(pthread_create(&posix_thread, NULL, run_posix_thread, NULL) == 0);
    REQUIRE(thrd_create(&c11_thread, run_c11_thread, NULL) == thrd_success);
    third_work();
    pthread_join(posix_thread, NULL);
    thrd_join(c11_thread, NULL);
}

static void *run_short_thread(void *unused)
{
    WORK_FOR(0.001);
    return NULL;
}

/* The same to the sampler as running only between ticks, which a crowded scheduler can arrange. */
static NOINLINE void *run_unseen_at_last(void *unused)
{
    uint64_t all = UINT64_MAX;
    WORK_FOR(UNIT);
    syscall(SYS_rt_sigprocmask, SIG_BLOCK, &all, NULL, sizeof all);
    WORK_FOR(UNIT);
    return NULL;
}

static void unseen_end(void)
{
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, run_unseen_at_last, NULL) == 0);
    pthread_join(thread, NULL);
}

static void short_threads(void)
{
    for (int i = 0; i < 1500; i++) {
        pthread_t thread;
        REQUIRE(pthread_create(&thread, NULL, run_short_thread, NULL) == 0);
        pthread_join(thread, NULL);
    }
}

static void in_child(void (*work)(void))
{
    if (fork() == 0) {
        work();
        _exit(EXIT_SUCCESS);
    }
}

static void forks(void)
{
    first_work();
    in_child(second_work);
    in_child(third_work);
    while (wait(NULL) > 0)
        continue;
}

static void execs(void)
{
    first_work();
    execl("/no/such/program", "none", NULL);
    third_work();
    execlp("shares", "shares", "0.4", NULL);
    REQUIRE(0);
}

static void spawn_with(char *const environment[])
{
    pid_t child = 0;
    char *const arguments[] = {(char *)"shares", (char *)"0.4", NULL};
    REQUIRE(posix_spawnp(&child, "shares", NULL, NULL, arguments, environment) == 0);
    REQUIRE(wait(NULL) == child);
}

static void spawns(void)
{
    spawn_with(environ);
    spawn_with((char *const[]){NULL});
}

static void run_plugin(const char *name, double seconds)
{
    void *plugin = dlopen(name, RTLD_NOW);
    REQUIRE(plugin != NULL);
    ((void (*)(double))dlsym(plugin, "plugin_run"))(seconds);
    dlclose(plugin);
}

/* The two come to lie at the same address, again and again. */
static void plugins(void)
{
    for (int i = 0; i < 4; i++) {
        run_plugin("libplugin-one.so", UNIT / 4);
        run_plugin("libplugin-two.so", 2 * UNIT / 4);
    }
}

static void system_calls(void)
{
    static char block[64 * 1024];
    int source = open("/dev/urandom", O_RDONLY);

    double start = cpu_seconds();
    while (cpu_seconds() < start + 2 * UNIT)
        REQUIRE(read(source, block, sizeof block) > 0);
    log_work(__func__, 2 * UNIT, cpu_seconds() - start);
    first_work();
}

static void writes(void)
{
    static char block[256 * 1024];
    int file = memfd_create("written", 0);

    for (double until = cpu_seconds() + 2 * UNIT; cpu_seconds() < until;)
        REQUIRE(write(file, block, sizeof block) > 0 && lseek(file, 0, SEEK_SET) == 0);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static NOINLINE void descend(int depth)
{
    if (depth == 0)
        first_work();
    else
        descend(depth - 1);
    KEEP_FRAME();
}

static void recursion(void)
{
    descend(2000);
    first_work();
}

static void bottomless(void)
{
    descend(6000);
}

static void on_signal(int number)
{
    first_work();
    KEEP_FRAME();
}

static NOINLINE void large_frame(void)
{
    volatile char array[1024 * 1024];
    array[0] = 1;
    raise(SIGUSR1);
    array[1] = array[0];
}

static void in_handler(void)
{
    static char stack[64 * 1024];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_ONSTACK}, NULL);
    large_frame();
}

/* Its stack has no room for a signal's frame. */
static void coroutine(void)
{
    static struct {
        char guard[8192];
        char stack[1024];
    } memory;
    ucontext_t back;
    ucontext_t there;

    cpu_seconds();
    getcontext(&there);
    there.uc_stack = (stack_t){.ss_sp = memory.stack, .ss_size = sizeof memory.stack};
    there.uc_link = &back;
    makecontext(&there, first_work, 0);
    swapcontext(&back, &there);

    for (size_t i = 0; i < sizeof memory.guard; i++)
        REQUIRE(memory.guard[i] == 0);
}

int main(int argc, char **argv)
{
    static const Scenario scenarios[] = {
        {"threads", threads},
        {"short-threads", short_threads},
        {"forks", forks},
        {"execs", execs},
        {"spawns", spawns},
        {"plugins", plugins},
        {"system-calls", system_calls},
        {"writes", writes},
        {"unseen-end", unseen_end},
        {"recursion", recursion},
        {"bottomless", bottomless},
        {"in-handler", in_handler},
        {"coroutine", coroutine},
        {0},
    };
    int status = run_scenario(scenarios, argc, argv);
    KEEP_FRAME();
    return status;
}
