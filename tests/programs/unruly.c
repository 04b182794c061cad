/* Programs that leave their code, threads and processes at the worst of moments. Each fails if it
 * sees anything amiss. */

#include "work.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t signal_count;
static sigjmp_buf landing;

static NOINLINE void work(void)
{
    WORK_FOR(0.05);
}

static NOINLINE void *do_nothing(void *unused)
{
    KEEP_FRAME();
    return NULL;
}

static pthread_t start(void *(*routine)(void *))
{
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, routine, NULL) == 0);
    return thread;
}

static void repeat(void (*handler)(int), long microseconds)
{
    signal(SIGALRM, handler);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, microseconds}, {0, microseconds}}, NULL);
}

static void expect_success(pid_t child)
{
    int status = 0;
    REQUIRE(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

/* It ends when another thread's exec has begun. */
static void *make_threads(void *unused)
{
    for (pthread_t thread; pthread_create(&thread, NULL, do_nothing, NULL) == 0;)
        pthread_join(thread, NULL);
    return NULL;
}

static void exit_at_once(int number)
{
    _exit(EXIT_SUCCESS);
}

static void exits_in_a_handler(void)
{
    start(make_threads);
    repeat(exit_at_once, 20000);
    make_threads(NULL);
}

static void fork_a_child(int number)
{
    pid_t child = fork();
    if (child == 0)
        _exit(EXIT_SUCCESS);
    waitpid(child, NULL, 0);
    signal_count++;
}

static void forks_in_a_handler(void)
{
    while (signal_count < 10) {
        int before = signal_count;
        signal(SIGALRM, fork_a_child);
        ualarm(2000, 0);
        while (signal_count == before)
            do_nothing(NULL);
    }
}

static void *work_and_exec(void *unused)
{
    work();
    execlp("true", "true", NULL);
    abort();
}

static void execs_and_exits_at_once(void)
{
    start(make_threads);
    start(work_and_exec);
    work();
    _exit(EXIT_SUCCESS);
}

static void jump_out(int number)
{
    siglongjmp(landing, 1);
}

static void jumps_out_of_handlers(void)
{
    if (sigsetjmp(landing, 1) == 0)
        repeat(jump_out, 300);
    if (++signal_count > 300) {
        signal(SIGALRM, SIG_IGN);
        return;
    }
    for (;;) {
        do_nothing(NULL);
        REQUIRE(write(STDOUT_FILENO, "", 0) == 0);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static NOINLINE void descend(long depth)
{
    volatile char room[500] = {0};
    if (depth > 0)
        descend(depth - 1);
    room[1] = room[0];
}

static void *overflow_the_stack(void *unused)
{
    static char signal_stack[32768];
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = jump_out, .sa_flags = SA_ONSTACK}, NULL);

    sigsetjmp(landing, 1);
    if (++signal_count < 20)
        descend(INT32_MAX);
    return NULL;
}

static void survives_stack_overflows(void)
{
    pthread_join(start(overflow_the_stack), NULL);
    REQUIRE(signal_count == 20);
}

static void *await_cancellation(void *unused)
{
    /* NOLINTNEXTLINE(cert-pos47-c,concurrency-thread-canceltype-asynchronous) */
    pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
    for (;;)
        do_nothing(NULL);
    return NULL;
}

/* libc cancels by a signal of its own. That it lands within a sample is too rare to wait for, so
 * the kernel is asked whether it could. */
static void cancels_at_any_moment(void)
{
    struct {
        uintptr_t handler;
        unsigned long flags;
        uintptr_t restorer;
        uint64_t mask;
    } action;

    /* The collector's syscall() would show the action whose place it has taken. */
    __typeof__(syscall) *libc_syscall = dlsym(dlopen("libc.so.6", RTLD_LAZY), "syscall");
    REQUIRE(libc_syscall(SYS_rt_sigaction, __SIGRTMIN + 1, NULL, &action, sizeof action.mask) == 0);
    REQUIRE(getenv("VMON_DIR") == NULL || (action.mask >> (__SIGRTMIN - 1) & 1));

    for (int i = 0; i < 100; i++) {
        pthread_t thread = start(await_cancellation);
        usleep(10 * i);
        pthread_cancel(thread);
        pthread_join(thread, NULL);
    }
}

static void listens_for_every_signal(void)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    int listener = signalfd(-1, &all, SFD_NONBLOCK);

    for (double until = cpu_seconds() + 0.1; cpu_seconds() < until;) {
        struct signalfd_siginfo heard;
        REQUIRE(read(listener, &heard, sizeof heard) < 0);
        REQUIRE(sigtimedwait(&all, NULL, &(struct timespec){0}) < 0 && errno == EAGAIN);
    }
}

static void forks_behind_libcs_back(void)
{
    pid_t child = (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
    if (child == 0) {
        work();
        exit(EXIT_SUCCESS);
    }
    expect_success(child);
    REQUIRE(waitpid(-1, NULL, WNOHANG | __WALL) < 0 && errno == ECHILD);
}

static void takes_over_every_descriptor(void)
{
    int file = open("/proc/self/exe", O_RDONLY);
    for (int descriptor = file + 1; descriptor < 600; descriptor++)
        REQUIRE(dup2(file, descriptor) == descriptor);
    work();
    REQUIRE(lseek(file, 0, SEEK_CUR) == 0);
}

/* These fail in a process with a second thread; a container may deny them in any. */
static void unshares_what_threads_share(void)
{
    REQUIRE(unshare(CLONE_VM) == 0 || errno != EINVAL);
    REQUIRE(unshare(CLONE_SIGHAND) == 0 || errno != EINVAL);
}

static void makes_wrong_calls(void)
{
    sigset_t all;
    sigfillset(&all);
    REQUIRE(sigprocmask(-1, &all, NULL) < 0 && errno == EINVAL);
    REQUIRE(sigaction(NSIG, NULL, NULL) < 0 && errno == EINVAL);
    REQUIRE(signal(SIGURG, SIG_ERR) == SIG_ERR && errno == EINVAL);
    REQUIRE(signal(SIGURG, SIG_DFL) == SIG_DFL);
}

/* Without an argument, it lists them. */
int main(int argc, char **argv)
{
    static const Scenario scenarios[] = {
        {"exits-in-a-handler", exits_in_a_handler},
        {"forks-in-a-handler", forks_in_a_handler},
        {"execs-and-exits-at-once", execs_and_exits_at_once},
        {"jumps-out-of-handlers", jumps_out_of_handlers},
        {"survives-stack-overflows", survives_stack_overflows},
        {"cancels-at-any-moment", cancels_at_any_moment},
        {"listens-for-every-signal", listens_for_every_signal},
        {"forks-behind-libcs-back", forks_behind_libcs_back},
        {"takes-over-every-descriptor", takes_over_every_descriptor},
        {"unshares-what-threads-share", unshares_what_threads_share},
        {"makes-wrong-calls", makes_wrong_calls},
        {0},
    };
    if (argc > 1)
        return run_scenario(scenarios, argc, argv);

    for (const Scenario *scenario = scenarios; scenario->name != NULL; scenario++)
        puts(scenario->name);
    return EXIT_SUCCESS;
}
