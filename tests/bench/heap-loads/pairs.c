/* Prints the nanoseconds of CPU time that standing in front of malloc and free adds to a pair.
 * Each thread goes by turns through the usual names and straight to glibc, so that both meet the
 * same machine. Usage: pairs THREADS SMALLEST LARGEST TURNS */

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    BLOCKS = 32,
    PAIRS_PER_TURN = 1000 * BLOCKS,
    MOST_THREADS = 256,
};

void *__libc_malloc(size_t size);
void __libc_free(void *block);

typedef struct {
    double usual_ns;
    double direct_ns;
} Times;

static size_t sizes[BLOCKS];
static int turns;

static double cpu_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static double time_turn(void *(*volatile allocate)(size_t), void (*volatile release)(void *))
{
    void *blocks[BLOCKS];
    double start = cpu_ns();

    for (int done = 0; done < PAIRS_PER_TURN; done += BLOCKS) {
        for (int i = 0; i < BLOCKS; i++)
            blocks[i] = allocate(sizes[i]);
        for (int i = 0; i < BLOCKS; i++)
            release(blocks[i]);
    }
    return cpu_ns() - start;
}

static void *take_turns(void *data)
{
    Times *times = data;
    for (int turn = 0; turn < turns; turn++) {
        times->usual_ns += time_turn(malloc, free);
        times->direct_ns += time_turn(__libc_malloc, __libc_free);
    }
    return NULL;
}

int main(int argc, char **argv)
{
    static pthread_t threads[MOST_THREADS];
    static Times times[MOST_THREADS];
    long count = argc == 5 ? strtol(argv[1], NULL, 10) : 0;
    if (count < 1 || count > MOST_THREADS)
        return EXIT_FAILURE;

    size_t smallest = strtoul(argv[2], NULL, 10);
    size_t largest = strtoul(argv[3], NULL, 10);
    for (size_t i = 0; i < BLOCKS; i++)
        sizes[i] = smallest + (largest - smallest) * (i * 13 % BLOCKS) / BLOCKS;
    turns = (int)(strtol(argv[4], NULL, 10) / count) + 1;

    Times sum = {0};
    for (long i = 0; i < count; i++)
        pthread_create(&threads[i], NULL, take_turns, &times[i]);
    for (long i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
        sum.usual_ns += times[i].usual_ns;
        sum.direct_ns += times[i].direct_ns;
    }
    printf("%.1f\n", (sum.usual_ns - sum.direct_ns) / PAIRS_PER_TURN / turns / (double)count);
    return EXIT_SUCCESS;
}
