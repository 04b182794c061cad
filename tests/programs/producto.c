/* OpenMP work whose shares are known. It is meant for two threads. */

#include "work.h"

#include <omp.h>
#include <setjmp.h>

enum {
    ROWS = 100,
};

/* The rows take 0.8 s in all, of which the first half takes a quarter. */
#define TRIANGULAR(row) (0.8 * (2 * (row) + 1) / (ROWS * ROWS))

static volatile long sink;

static NOINLINE void serial_part(void)
{
    WORK_FOR(0.1);
}

static NOINLINE void work_on_row(double seconds)
{
    WORK_FOR(seconds);
}

/* With nothing to share, gcc forks by a tail call, and the function is in no stack. */
NOINLINE void producto(void);
NOINLINE void producto(void)
{
#pragma omp parallel for schedule(runtime) /* The pragma. */
    for (int row = 0; row < ROWS; row++)
        work_on_row(TRIANGULAR(row));
}

static void triangle(void)
{
    serial_part();
    producto();
    serial_part();
}

static NOINLINE void combined_loop(void)
{
#pragma omp parallel for schedule(dynamic)
    for (int row = 0; row < ROWS; row++)
        work_on_row(TRIANGULAR(row));
    KEEP_FRAME();
}

static NOINLINE void even_loop(void)
{
#pragma omp parallel for schedule(static)
    for (int row = 0; row < ROWS; row++)
        work_on_row(0.006);
    KEEP_FRAME();
}

/* Each thread works as long as the other in all, and yet one always waits. */
static NOINLINE void taking_turns(void)
{
#pragma omp parallel
    for (int phase = 0; phase < 4; phase++) {
        work_on_row(phase % 2 == omp_get_thread_num() ? 0.15 : 0.05);
#pragma omp barrier
    }
    KEEP_FRAME();
}

static NOINLINE void inner(void)
{
#pragma omp parallel num_threads(2)
    work_on_row(0.15);
    KEEP_FRAME();
}

static NOINLINE void nested(void)
{
    omp_set_max_active_levels(2);
#pragma omp parallel
    inner();
    KEEP_FRAME();
}

static NOINLINE void spawn(void)
{
    for (int row = 0; row < ROWS; row++) {
#pragma omp task
        work_on_row(0.006);
    }
}

static NOINLINE void tasks(void)
{
#pragma omp parallel
#pragma omp single nowait
    spawn();
    KEEP_FRAME();
}

static NOINLINE void other_constructs(void)
{
    int sum = 0;
#pragma omp parallel sections reduction(+ : sum)
    {
#pragma omp section
        sum += 1;
#pragma omp section
        sum += 2;
    }
#if __GNUC__ >= 9 || defined(__clang__)
#pragma omp parallel reduction(task, + : sum)
#pragma omp single
#pragma omp taskloop in_reduction(+ : sum)
#endif
    for (int i = 0; i < 100; i++)
        sum += i;
    printf("%d\n", sum);
}

static NOINLINE void locks(void)
{
#pragma omp parallel
    for (int i = 0; i < 10; i++) {
#pragma omp critical
        work_on_row(0.02);
    }
    KEEP_FRAME();
}

static NOINLINE void step(void)
{
    work_on_row(omp_get_thread_num() == 0 ? 0.05 : 0.15);
    KEEP_FRAME();
}

static void steps_in_one_region(void)
{
#pragma omp parallel
    for (int i = 0; i < 2; i++) {
        step();
#pragma omp barrier
    }
}

static void chained_iterations(void)
{
#pragma omp parallel for ordered(1) schedule(static, 1)
    for (int row = 0; row < 10; row++) {
#pragma omp ordered depend(sink : row - 1)
        work_on_row(0.02);
#pragma omp ordered depend(source)
    }
}

static void mostly_serial(void)
{
    for (int i = 0; i < 8; i++)
        serial_part();
#pragma omp parallel
    sink = 1;
}

static void many_regions(void)
{
    for (int i = 0; i < 20000; i++) {
#pragma omp parallel
        sink = i;
    }
}

static jmp_buf landing;

/* NOLINTNEXTLINE(misc-no-recursion) */
static NOINLINE void recurse(int depth, int jumps)
{
    if (depth > 0)
        recurse(depth - 1, jumps);
    else
        work_on_row(0.05);
    if (jumps)
        longjmp(landing, 1);
    KEEP_FRAME();
}

static void recursion(void)
{
    for (volatile int i = 0; i < 4; i++) {
        if (setjmp(landing) == 0)
            recurse(1000 + (int)sink, i == 1);
        serial_part();
    }
}

static inline __attribute__((always_inline)) void always_inlined(void)
{
    sink = (long)cpu_seconds();
}

int main(int argc, char **argv)
{
    static const Scenario scenarios[] = {
        {"triangle", triangle},
        {"combined", combined_loop},
        {"even", even_loop},
        {"turns", taking_turns},
        {"nested", nested},
        {"tasks", tasks},
        {"others", other_constructs},
        {"locks", locks},
        {"serial", mostly_serial},
        {"many", many_regions},
        {"recursion", recursion},
        {"steps", steps_in_one_region},
        {"chain", chained_iterations},
        {0},
    };
    if (argc > 2)
        always_inlined();
    return run_scenario(scenarios, argc, argv);
}
