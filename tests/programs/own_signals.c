/* Uses signals as language runtimes do, behind libc's back. Each fails if it sees anything amiss.
 */

#include "work.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    SIGNALS_SENT = 200,
    PATIENCE_SECONDS = 20,
};

static atomic_int signal_count;
static atomic_bool is_ready;

static NOINLINE void work(void)
{
    WORK_FOR(0.3);
}

static void *work_in_thread(void *unused)
{
    work();
    return NULL;
}

static void count_signal(int number)
{
    signal_count++;
}

static uint64_t change_mask_bare(int how, uint64_t set)
{
    uint64_t before = 0;
    REQUIRE(syscall(SYS_rt_sigprocmask, how, &set, &before, sizeof set) == 0);
    return before;
}

static void *unblock_and_work(void *unused)
{
    uint64_t urgent = UINT64_C(1) << (SIGURG - 1);
    REQUIRE(change_mask_bare(SIG_UNBLOCK, urgent) & urgent);
    is_ready = 1;
    work();
    while (signal_count < SIGNALS_SENT)
        usleep(1000);
    return NULL;
}

/* Each signal is awaited, so one that is lost, or merges with another's, ends the program. */
static void preempts_a_thread(void)
{
    sigset_t all;
    sigset_t before;
    pthread_t thread;
    sigfillset(&all);
    signal(SIGURG, count_signal);
    alarm(PATIENCE_SECONDS);

    pthread_sigmask(SIG_SETMASK, &all, &before);
    REQUIRE(pthread_create(&thread, NULL, unblock_and_work, NULL) == 0);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    while (!is_ready)
        usleep(1000);

    for (int sent = 1; sent <= SIGNALS_SENT; sent++) {
        pthread_kill(thread, SIGURG);
        while (signal_count < sent)
            usleep(100);
    }
    pthread_join(thread, NULL);
    REQUIRE(signal_count == SIGNALS_SENT);
}

static void handles_every_signal(void)
{
    for (int number = 1; number < NSIG; number++)
        signal(number, count_signal);
    work();
    REQUIRE(signal_count == 0);
}

static void resets_every_signal_bare(void)
{
    static const uint64_t default_action[4];
    for (int number = 1; number < NSIG; number++)
        syscall(SYS_rt_sigaction, number, default_action, NULL, sizeof(uint64_t));
    work();
}

/* libc has every thread do it, by the signal that the sampler uses. */
static void changes_group_in_all_threads(void)
{
    pthread_t thread;
    alarm(PATIENCE_SECONDS);
    REQUIRE(pthread_create(&thread, NULL, work_in_thread, NULL) == 0);
    while (pthread_tryjoin_np(thread, NULL) != 0) {
        REQUIRE(setgid(getgid()) == 0);
        usleep(1000);
    }
}

/* Long enough for 10,000 signals a second to fill the queue. */
static void blocks_everything_bare(void)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_SIGPENDING, &limit);
    limit.rlim_cur = 8000;
    setrlimit(RLIMIT_SIGPENDING, &limit);

    uint64_t before = change_mask_bare(SIG_SETMASK, UINT64_MAX);
    WORK_FOR(1);
    change_mask_bare(SIG_SETMASK, before);
}

static void leaves_no_room_for_signals(void)
{
    WORK_FOR(0.02);
    REQUIRE(setrlimit(RLIMIT_SIGPENDING, &(struct rlimit){0, 0}) == 0);
    work();
}

static void execs_with_signals_waiting(void)
{
    change_mask_bare(SIG_SETMASK, UINT64_MAX);
    WORK_FOR(0.05);
    execle("/proc/self/exe", "own_signals", "unblocks-everything", NULL, (char *[]){NULL});
    abort();
}

static void unblocks_everything(void)
{
    change_mask_bare(SIG_SETMASK, 0);
}

int main(int argc, char **argv)
{
    static const Scenario scenarios[] = {
        {"preempts-a-thread", preempts_a_thread},
        {"handles-every-signal", handles_every_signal},
        {"resets-every-signal-bare", resets_every_signal_bare},
        {"changes-group-in-all-threads", changes_group_in_all_threads},
        {"blocks-everything-bare", blocks_everything_bare},
        {"leaves-no-room-for-signals", leaves_no_room_for_signals},
        {"execs-with-signals-waiting", execs_with_signals_waiting},
        {"unblocks-everything", unblocks_everything},
        {0},
    };
    return run_scenario(scenarios, argc, argv);
}
