/* Records values through made_up_collector.c as fast as it can: on several threads, and from a
 * signal handler that interrupts them. Prints how often the handler ran. */

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/time.h>

enum {
    THREADS = 3,
    LOANS = 20000,
    WIDE_LABEL = 1000000,
};

void borrow(int64_t bytes, uint32_t label);

static atomic_int alarms;

static void on_alarm(int number)
{
    borrow(1, 0); /* NOLINT(bugprone-signal-handler): that it is safe is what is tested. */
    alarms++;
}

__attribute__((noinline)) static void change_loan(int64_t bytes)
{
    borrow(bytes, WIDE_LABEL);
    __asm__ volatile(""); /* No tail call. */
}

static void *borrow_and_repay(void *unused)
{
    sigset_t alarm;
    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);

    /* A thread is recorded only between its start and its end. */
    pthread_sigmask(SIG_UNBLOCK, &alarm, NULL);
    for (int i = 0; i < 2 * LOANS; i++)
        change_loan(i % 2 == 0 ? 1000 : -900);
    pthread_sigmask(SIG_BLOCK, &alarm, NULL);
    return NULL;
}

int main(void)
{
    sigset_t alarm;
    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);
    signal(SIGALRM, on_alarm);
    pthread_sigmask(SIG_BLOCK, &alarm, NULL);

    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, borrow_and_repay, NULL);

    setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    printf("%d\n", alarms);
    return 0;
}
