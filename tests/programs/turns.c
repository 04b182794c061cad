/* turns STYLE THREADS SECONDS: threads that share so many seconds of work, and do it in turns or
 * side by side. */

#include "work.h"

#include <pthread.h>
#include <semaphore.h>

enum {
    MOST_THREADS = 16,
    STEPS = 50,
    ROWS = 8,
};

static int thread_count;
static double step_seconds;
static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t row_locks[ROWS];
static sem_t ticket;

static NOINLINE void update(void)
{
    WORK_FOR(step_seconds);
}

static void *work_freely(void *unused)
{
    for (int i = 0; i < STEPS; i++)
        update();
    return NULL;
}

static void *work_under_mutex(void *unused)
{
    for (int i = 0; i < STEPS; i++) {
        pthread_mutex_lock(&table_lock);
        update();
        pthread_mutex_unlock(&table_lock);
    }
    return NULL;
}

static void *work_under_row_locks(void *unused)
{
    for (int i = 0; i < STEPS; i++) {
        pthread_mutex_t *lock = &row_locks[random() % ROWS];
        pthread_mutex_lock(lock);
        update();
        pthread_mutex_unlock(lock);
    }
    return NULL;
}

static void *work_under_semaphore(void *unused)
{
    for (int i = 0; i < STEPS; i++) {
        while (sem_wait(&ticket) != 0)
            continue;
        update();
        sem_post(&ticket);
    }
    return NULL;
}

static void run_threads(void *(*work)(void *))
{
    pthread_t threads[MOST_THREADS];
    for (int i = 0; i < thread_count; i++)
        REQUIRE(pthread_create(&threads[i], NULL, work, NULL) == 0);
    for (int i = 0; i < thread_count; i++)
        pthread_join(threads[i], NULL);
}

static void without_turns(void)
{
    run_threads(work_freely);
}

static void with_mutex(void)
{
    run_threads(work_under_mutex);
}

static void with_row_locks(void)
{
    for (int i = 0; i < ROWS; i++)
        pthread_mutex_init(&row_locks[i], NULL);
    run_threads(work_under_row_locks);
}

static void with_semaphore(void)
{
    sem_init(&ticket, 0, 1);
    run_threads(work_under_semaphore);
}

static void with_critical_section(void)
{
#pragma omp parallel num_threads(thread_count)
    for (int i = 0; i < STEPS; i++) {
#pragma omp critical
        update();
    }
}

int main(int argc, char **argv)
{
    static const Scenario styles[] = {
        {"none", without_turns},
        {"mutex", with_mutex},
        {"rows", with_row_locks},
        {"semaphore", with_semaphore},
        {"critical", with_critical_section},
        {0},
    };
    REQUIRE(argc == 4);
    thread_count = (int)strtol(argv[2], NULL, 10);
    REQUIRE(thread_count > 0 && thread_count <= MOST_THREADS);
    step_seconds = strtod(argv[3], NULL) / thread_count / STEPS;
    return run_scenario(styles, argc, argv);
}
