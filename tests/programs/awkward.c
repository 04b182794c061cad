/* Things that programs do which upset profilers. Each fails if it sees anything amiss. */

#include "work.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#if __GLIBC_PREREQ(2, 32)
#include <sys/single_threaded.h>
#endif

static NOINLINE void *work(void *unused)
{
    WORK_FOR(0.4);
    return NULL;
}

static void sleeps(void)
{
    pthread_t worker;
    pthread_create(&worker, NULL, work, NULL);

    for (int i = 0; i < 20; i++) {
        REQUIRE(poll(NULL, 0, 10) == 0);
        REQUIRE(nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL) == 0);
    }
    pthread_join(worker, NULL);
}

static void looks_around(void)
{
    errno = EDOM;
    work(NULL);
    REQUIRE(errno == EDOM);
#if __GLIBC_PREREQ(2, 32)
    REQUIRE(__libc_single_threaded);
#endif
    REQUIRE(dup(STDERR_FILENO) == STDERR_FILENO + 1);
}

static void closes_descriptors(void)
{
    for (int descriptor = STDERR_FILENO + 1; descriptor < 1024; descriptor++)
        close(descriptor);

    int own = open("own.txt", O_WRONLY | O_CREAT, 0666);
    REQUIRE(chdir("/") == 0);
    work(NULL);
    REQUIRE(write(own, "own", 3) == 3);
}

/* The limit gives the collector something to warn of. */
static void reuses_standard_error(void)
{
    static const struct rlimit small_files = {16, 16};
    close(STDERR_FILENO);
    REQUIRE(open("own.txt", O_WRONLY | O_CREAT, 0666) == STDERR_FILENO);
    REQUIRE(write(STDERR_FILENO, "own", 3) == 3 && setrlimit(RLIMIT_FSIZE, &small_files) == 0);
    work(NULL);
}

static void tells_cpu_time_of_a_sleep(void)
{
    sleep(1);
    clock_t before = clock();
    sleep(3);
    printf("%f\n", (double)(clock() - before) / CLOCKS_PER_SEC);
}

/* Neighbours with different rights stay apart. */
static void has_many_mappings(void)
{
    enum {
        MAPPINGS = 30000,
    };
    for (int i = 0; i < MAPPINGS; i++) {
        int rights = i % 2 == 0 ? PROT_READ : PROT_READ | PROT_WRITE;
        REQUIRE(mmap(NULL, 1, rights, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0) !=
                MAP_FAILED);
    }
    tells_cpu_time_of_a_sleep();
}

static volatile sig_atomic_t urgent_count;

static void on_urgent(int number)
{
    urgent_count++;
}

static void uses_our_signal(void)
{
    sigset_t urgent;
    sigset_t current;
    sigemptyset(&urgent);
    sigaddset(&urgent, SIGURG);

    sigprocmask(SIG_BLOCK, &urgent, NULL);
    sigprocmask(SIG_BLOCK, NULL, &current);
    REQUIRE(sigismember(&current, SIGURG));
    REQUIRE(signal(SIGURG, on_urgent) == SIG_DFL);

    raise(SIGURG);
    REQUIRE(urgent_count == 0);
    sigprocmask(SIG_UNBLOCK, &urgent, NULL);
    REQUIRE(urgent_count == 1);

    work(NULL);
    REQUIRE(urgent_count == 1);
}

static void waits_for_our_signal(void)
{
    sigset_t urgent;
    sigset_t nothing;
    sigemptyset(&nothing);
    sigemptyset(&urgent);
    sigaddset(&urgent, SIGURG);
    signal(SIGURG, on_urgent);
    sigprocmask(SIG_BLOCK, &urgent, NULL);

    work(NULL);
    REQUIRE(ppoll(NULL, 0, &(struct timespec){.tv_nsec = 10000000}, &nothing) == 0);
    kill(getpid(), SIGURG);
    REQUIRE(sigtimedwait(&urgent, NULL, &(struct timespec){.tv_sec = 5}) == SIGURG);
    REQUIRE(urgent_count == 0);
}

static void work_in_handler(int number)
{
    work(NULL);
}

static void has_a_small_signal_stack(void)
{
    static char memory[4096];
    struct sigaction action = {.sa_handler = work_in_handler, .sa_flags = SA_ONSTACK};
    stack_t seen;

    REQUIRE(sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = sizeof memory}, &seen) == 0);
    REQUIRE(seen.ss_flags == SS_DISABLE);
    REQUIRE(sigaltstack(NULL, &seen) == 0 && seen.ss_sp == memory);

    sigfillset(&action.sa_mask);
    sigaction(SIGUSR1, &action, NULL);
    sigaction(SIGUSR1, NULL, &action);
    REQUIRE(sigismember(&action.sa_mask, SIGURG));
    raise(SIGUSR1);
}

/* A signal that queues, so that a second delivery cannot merge with the first. */
static void counts_group_signals(void)
{
    signal(SIGRTMIN, on_urgent);
    REQUIRE(system("exec bash -c 'kill -RTMIN 0'") != 0);
    for (int i = 0; i < 5; i++)
        usleep(100000);
    REQUIRE(urgent_count == 1);
}

static void resets_signals(void)
{
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    work(NULL);
}

static void main_exits_first(void)
{
    pthread_t worker;
    pthread_create(&worker, NULL, work, NULL);
    pthread_exit(NULL);
}

static void exits_bare(void)
{
    work(NULL);
    syscall(SYS_exit, 3);
}

static int count_object(struct dl_phdr_info *object, size_t size, void *count)
{
    return ++*(int *)count == 0;
}

static void *churn(void *unused)
{
    for (double until = cpu_seconds() + 0.3; cpu_seconds() < until;) {
        void *frames[16];
        int count = 0;
        void *plugin = dlopen("libplugin-one.so", RTLD_NOW);

        REQUIRE(plugin != NULL && backtrace(frames, 16) > 0);
        dl_iterate_phdr(count_object, &count);
        dlclose(plugin);
    }
    return NULL;
}

static void churns_the_loader(void)
{
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, churn, NULL);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
}

static void enters_namespace(void)
{
    printf("%d\n", unshare(CLONE_NEWUSER));
    work(NULL);
}

static void is_killed(void)
{
    for (int i = 0; i < 5; i++)
        work(NULL);
    raise(SIGKILL);
}

/* What it did before it fell asleep must reach the disk all the same. */
static void is_killed_asleep(void)
{
    work(NULL);
    sleep(2);
    raise(SIGKILL);
}

int main(int argc, char **argv)
{
    static const Scenario scenarios[] = {
        {"sleeps", sleeps},
        {"looks-around", looks_around},
        {"closes-descriptors", closes_descriptors},
        {"reuses-standard-error", reuses_standard_error},
        {"has-few-mappings", tells_cpu_time_of_a_sleep},
        {"has-many-mappings", has_many_mappings},
        {"uses-our-signal", uses_our_signal},
        {"waits-for-our-signal", waits_for_our_signal},
        {"has-a-small-signal-stack", has_a_small_signal_stack},
        {"counts-group-signals", counts_group_signals},
        {"resets-signals", resets_signals},
        {"main-exits-first", main_exits_first},
        {"exits-bare", exits_bare},
        {"churns-the-loader", churns_the_loader},
        {"enters-namespace", enters_namespace},
        {"is-killed", is_killed},
        {"is-killed-asleep", is_killed_asleep},
        {0},
    };
    return run_scenario(scenarios, argc, argv);
}
