/* Two threads simulate events and count their energies. They hold a lock for far too long. */

#include <math.h>
#include <pthread.h>
#include <stdio.h>

enum {
    THREADS = 2,
    EVENTS = 1000,
    COLLISIONS = 50000,
    BINS = 10,
};

static long bins[BINS];
static pthread_mutex_t bins_lock = PTHREAD_MUTEX_INITIALIZER;

/* From 0 to 1. */
static double simulate(int event)
{
    double energy = event;
    for (int i = 0; i < COLLISIONS; i++)
        energy = fabs(sin(3 * energy + i));
    return energy;
}

static void *count_events(void *unused)
{
    for (int event = 0; event < EVENTS; event++) {
        pthread_mutex_lock(&bins_lock);
        double energy = simulate(event);
        bins[(int)(energy * (BINS - 1))]++;
        pthread_mutex_unlock(&bins_lock);
    }
    return NULL;
}

int main(void)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, count_events, NULL);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    printf("%ld events in the lowest bin\n", bins[0]);
}
