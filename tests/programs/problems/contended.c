/* Four threads that do all their work under one lock. */

#include "../work.h"

#include <pthread.h>
#include <unistd.h>

enum {
    THREAD_COUNT = 4,
};

static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;

static void *update_table(void *unused)
{
    for (int i = 0; i < 10; i++) {
        pthread_mutex_lock(&table_lock); /* The responsible line. */
        WORK_FOR(0.02);
        pthread_mutex_unlock(&table_lock);
        usleep(100);
    }
    return NULL;
}

int main(void)
{
    pthread_t threads[THREAD_COUNT];
    for (int i = 0; i < THREAD_COUNT; i++)
        pthread_create(&threads[i], NULL, update_table, NULL);
    for (int i = 0; i < THREAD_COUNT; i++)
        pthread_join(threads[i], NULL);
}
