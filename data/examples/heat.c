/* The demo: heat spreading through a plate, solved by four processes with two OpenMP threads each.
 *
 * It has four faults for the profiler to find:
 * - relax() holds the hot loop;
 * - radiate() works on a triangle, so its second thread gets three times the work of its first;
 * - save_checkpoint() holds a lock while it waits for a slow disk, which holds up the other thread;
 * - the third process keeps a snapshot of every step, and never frees one. */

#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SIDE = 360,
    STEPS = 120,
    SWEEPS_PER_STEP = 30,
    BANDS = 4,
    PROCESSES = 4,
    THREADS = 2,
    LEAKING_PROCESS = 2,
    STEPS_PER_CHECKPOINT = 10,
    DISK_MICROSECONDS = 20000,
};

typedef struct {
    double cells[SIDE][SIDE];
} Plate;

typedef struct Snapshot {
    struct Snapshot *previous;
    Plate plate;
} Snapshot;

/* Left out of line, so that each is a routine of its own in the histogram. */
#define ROUTINE static __attribute__((noinline))

ROUTINE void relax(const Plate *old, Plate *new, int row)
{
    const double *above = old->cells[row - 1];
    const double *here = old->cells[row];
    const double *below = old->cells[row + 1];

    for (int i = 1; i < SIDE - 1; i++)
        new->cells[row][i] = (above[i] + below[i] + here[i - 1] + here[i + 1]) / 4;
}

ROUTINE void radiate(Plate *plate, int row)
{
    for (int i = 0; i < row; i++) {
        double heat = plate->cells[row][i];
        double emitted = 1e-9 * pow(heat + 1, 3.7);
        for (int band = 1; band <= BANDS; band++)
            heat -= emitted / (band + heat);
        plate->cells[row][i] = heat;
    }
}

ROUTINE double residual(const Plate *old, const Plate *new)
{
    double sum = 0;
    for (int row = 0; row < SIDE; row++) {
        for (int i = 0; i < SIDE; i++)
            sum += fabs(new->cells[row][i] - old->cells[row][i]);
    }
    return sum;
}

ROUTINE void diffuse(Plate *plate, Plate *scratch)
{
#pragma omp parallel num_threads(THREADS)
    for (int sweep = 0; sweep < SWEEPS_PER_STEP; sweep += 2) {
#pragma omp for schedule(static)
        for (int row = 1; row < SIDE - 1; row++)
            relax(plate, scratch, row);
#pragma omp for schedule(static)
        for (int row = 1; row < SIDE - 1; row++)
            relax(scratch, plate, row);
    }
}

ROUTINE void cool(Plate *plate)
{
#pragma omp parallel for schedule(static) num_threads(THREADS)
    for (int row = 1; row < SIDE - 1; row++)
        radiate(plate, row);
}

static pthread_mutex_t journal_lock = PTHREAD_MUTEX_INITIALIZER;
static int journal_entries;

/* The sleep stands in for the disk, so that the demo leaves no files behind. */
ROUTINE void save_checkpoint(void)
{
    usleep(DISK_MICROSECONDS);
    journal_entries++;
}

ROUTINE void log_progress(void)
{
    pthread_mutex_lock(&journal_lock);
    journal_entries++;
    pthread_mutex_unlock(&journal_lock);
}

ROUTINE void keep_journal(void)
{
#pragma omp parallel num_threads(THREADS)
    {
        if (omp_get_thread_num() == 0)
            pthread_mutex_lock(&journal_lock);
#pragma omp barrier
        if (omp_get_thread_num() == 0) {
            save_checkpoint();
            pthread_mutex_unlock(&journal_lock);
        } else {
            log_progress();
        }
    }
}

static void *checked(void *memory)
{
    if (memory == NULL) {
        perror("heat");
        exit(EXIT_FAILURE);
    }
    return memory;
}

ROUTINE Snapshot *take_snapshot(const Plate *plate, Snapshot *previous)
{
    Snapshot *snapshot = checked(malloc(sizeof *snapshot));
    memcpy(&snapshot->plate, plate, sizeof *plate);
    snapshot->previous = previous;
    return snapshot;
}

ROUTINE void solve(int process)
{
    static Snapshot *snapshots;
    Plate *plate = checked(malloc(sizeof *plate));
    Plate *scratch = checked(malloc(sizeof *scratch));
    double change = 0;

    for (int row = 0; row < SIDE; row++) {
        for (int i = 0; i < SIDE; i++)
            plate->cells[row][i] = scratch->cells[row][i] = row == 0 ? 100 * (process + 1) : 20;
    }

    for (int step = 0; step < STEPS; step++) {
        diffuse(plate, scratch);
        cool(plate);
        change = residual(scratch, plate);
        if (step % STEPS_PER_CHECKPOINT == 0)
            keep_journal();
        if (process == LEAKING_PROCESS)
            snapshots = take_snapshot(plate, snapshots);
    }

    printf("plate %d: the last step changed it by %.3f; %d journal entries\n", process, change,
           journal_entries);
    free(plate);
    free(scratch);
}

int main(void)
{
    int process = 0;
    for (int child = 1; child < PROCESSES && process == 0; child++) {
        if (fork() == 0)
            process = child;
    }

    solve(process);
    while (wait(NULL) > 0)
        continue;
    return EXIT_SUCCESS;
}
