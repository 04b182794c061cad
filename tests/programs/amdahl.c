/* amdahl STYLE WORKERS SERIAL PARALLEL: so many seconds of serial and of parallel work. It is built
 * with and without MPI, and there WORKERS is the number of threads in each rank. */

#include "work.h"

#include <pthread.h>
#include <sys/wait.h>

#ifdef WITH_MPI
#include <mpi.h>
#endif

enum {
    MOST_WORKERS = 64,
    STEPS = 5,
};

static int rank;
static int workers;
static double serial;
static double share;

static NOINLINE void burn(double seconds)
{
    WORK_FOR(seconds);
}

static NOINLINE void set_up(double seconds)
{
    if (rank == 0)
        burn(seconds);
    KEEP_FRAME();
}

static NOINLINE void *solve(void *unused)
{
    burn(share);
    KEEP_FRAME();
    return NULL;
}

static NOINLINE void *fetch(void *unused)
{
    usleep((useconds_t)(share * 1e6));
    KEEP_FRAME();
    return NULL;
}

static void run_threads(int count, void *(*work)(void *), int takes_part)
{
    pthread_t threads[MOST_WORKERS];
    for (int i = 0; i < count; i++)
        REQUIRE(pthread_create(&threads[i], NULL, work, NULL) == 0);
    if (takes_part)
        work(NULL);
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

static void with_openmp(void)
{
    set_up(serial);
#pragma omp parallel num_threads(workers)
    solve(NULL);
}

static void with_uneven_openmp(void)
{
#pragma omp parallel for num_threads(workers) schedule(static)
    for (int i = 0; i < workers; i++) {
        burn(i == 0 ? share + serial : share);
        KEEP_FRAME();
    }
}

static void main_waits(void)
{
    set_up(serial);
    run_threads(workers, solve, 0);
}

static void main_takes_part(void)
{
    set_up(serial);
    run_threads(workers - 1, solve, 1);
}

static void with_threads_for_each_step(void)
{
    share /= STEPS;
    for (int step = 0; step < STEPS; step++) {
        set_up(serial / STEPS);
        run_threads(workers, solve, 0);
    }
}

static void with_processes(void)
{
    set_up(serial);
    for (int i = 0; i < workers; i++) {
        if (fork() == 0) {
            solve(NULL);
            exit(EXIT_SUCCESS);
        }
    }
    while (wait(NULL) > 0)
        continue;
}

static void with_sleepers(void)
{
    run_threads(workers, fetch, 0);
}

int main(int argc, char **argv)
{
    static const Scenario styles[] = {
        {"openmp", with_openmp},
        {"uneven", with_uneven_openmp},
        {"main-waits", main_waits},
        {"main-takes-part", main_takes_part},
        {"steps", with_threads_for_each_step},
        {"processes", with_processes},
        {"sleepers", with_sleepers},
        {0},
    };
    int ranks = 1;
    REQUIRE(argc == 5);
#ifdef WITH_MPI
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
#endif

    workers = (int)strtol(argv[2], NULL, 10);
    REQUIRE(workers > 0 && workers <= MOST_WORKERS);
    serial = strtod(argv[3], NULL);
    share = strtod(argv[4], NULL) / workers / ranks;
    int status = run_scenario(styles, argc, argv);

#ifdef WITH_MPI
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
#endif
    return status;
}
