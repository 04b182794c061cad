/* The ways in which processes and threads begin and end. Each fails if it sees anything amiss. */

#include "work.h"

#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static char *own_path;

static NOINLINE void *work(void *unused)
{
    WORK_FOR(0.2);
    return NULL;
}

static void works(void)
{
    work(NULL);
}

static void expect_success(pid_t child)
{
    int status = 0;
    REQUIRE(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

static void starts_children(void)
{
    char *arguments[] = {own_path, (char *)"works", NULL};
    pid_t child = 0;
    REQUIRE(posix_spawn(&child, own_path, NULL, NULL, arguments, environ) == 0);
    expect_success(child);

    child = vfork(); /* NOLINT(clang-analyzer-security.insecureAPI.vfork) */
    if (child == 0) {
        execv(own_path, arguments);
        _exit(EXIT_FAILURE);
    }
    expect_success(child);

    REQUIRE(setenv("OWN_PATH", own_path, 1) == 0 && system("\"$OWN_PATH\" works") == 0);
}

static void blocks_all_and_execs(void)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    work(NULL);
    execl(own_path, own_path, "resets-all-and-execs", NULL);
}

static void resets_all_and_execs(void)
{
    sigset_t none;
    sigemptyset(&none);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    work(NULL);
    execle(own_path, own_path, "works", NULL, (char *[]){NULL});
}

static void has_the_smallest_stacks(void)
{
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    REQUIRE(pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN) == 0);
    REQUIRE(pthread_create(&thread, &attributes, work, NULL) == 0);
    pthread_join(thread, NULL);
}

static void *do_nothing(void *unused)
{
    return NULL;
}

static void has_ten_thousand_threads(void)
{
    for (int i = 0; i < 10000; i++) {
        pthread_t thread;
        REQUIRE(pthread_create(&thread, NULL, do_nothing, NULL) == 0);
        pthread_join(thread, NULL);
    }
}

static NOINLINE void *work_in_parallel(void *unused)
{
    WORK_FOR(0.1);
    return NULL;
}

static void works_alone_and_together(void)
{
    pthread_t threads[4];
    work(NULL);
    work(NULL);
    for (int i = 0; i < 4; i++)
        REQUIRE(pthread_create(&threads[i], NULL, work_in_parallel, NULL) == 0);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
}

static void work_for_two_seconds(void)
{
    for (int i = 0; i < 10; i++)
        work(NULL);
}

static void is_terminated(void)
{
    work_for_two_seconds();
    raise(SIGTERM);
}

static void aborts(void)
{
    work_for_two_seconds();
    abort();
}

static void dies_with_its_recorder(void)
{
    work_for_two_seconds();
    kill(getppid(), SIGKILL);
    raise(SIGKILL);
}

static void exits_at_once(void)
{
    work(NULL);
    _exit(5);
}

/* It keeps its standard output, whose end the test waits for. */
static void becomes_a_daemon(void)
{
    work(NULL);
    REQUIRE(daemon(0, 1) == 0);
    work(NULL);
}

int main(int argc, char **argv)
{
    static const Scenario scenarios[] = {
        {"works", works},
        {"starts-children", starts_children},
        {"blocks-all-and-execs", blocks_all_and_execs},
        {"resets-all-and-execs", resets_all_and_execs},
        {"has-the-smallest-stacks", has_the_smallest_stacks},
        {"has-ten-thousand-threads", has_ten_thousand_threads},
        {"works-alone-and-together", works_alone_and_together},
        {"is-terminated", is_terminated},
        {"aborts", aborts},
        {"dies-with-its-recorder", dies_with_its_recorder},
        {"exits-at-once", exits_at_once},
        {"becomes-a-daemon", becomes_a_daemon},
        {0},
    };
    own_path = realpath("/proc/self/exe", NULL);
    return run_scenario(scenarios, argc, argv);
}
