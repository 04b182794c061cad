/* OpenMP constructs that an optimising compiler leaves few frames of: their bodies, and the forks
 * of their regions, are tail calls. In each scenario first() has 0.4 s of work and second() 0.2 s.
 * A comment names the pragma whose body does the work. */

#include "work.h"

#include <omp.h>

#define EXTERNAL NOINLINE __attribute__((used))

static volatile int count = 10;

static EXTERNAL void work_for(int milliseconds)
{
    WORK_FOR(milliseconds / 1000.0);
}

static EXTERNAL void first_tasks(void)
{
    for (int i = 0; i < 2 * count; i++) {
#pragma omp task /* first_tasks */
        work_for(20);
    }
}

/* It waits for the tasks of first_tasks() too. */
static EXTERNAL void second_tasks(void)
{
    for (int i = 0; i < count; i++) {
#pragma omp task /* second_tasks */
        work_for(20);
    }
#pragma omp taskwait
    KEEP_FRAME();
}

static EXTERNAL void tasks(void)
{
#pragma omp parallel
#pragma omp single
    {
        first_tasks();
        second_tasks();
    }
}

static EXTERNAL void first_loop(void)
{
#pragma omp taskloop nogroup grainsize(1) /* first_loop */
    for (int i = 0; i < 2 * count; i++)
        work_for(20);
}

static EXTERNAL void second_loop(void)
{
#pragma omp taskloop grainsize(2) /* second_loop */
    for (int i = 0; i < count; i++)
        work_for(20);
}

/* What is left of the tasks runs at the barrier that ends the region. */
static EXTERNAL void loop(void)
{
#pragma omp parallel
#pragma omp single nowait
    {
        second_loop();
        first_loop();
    }
}

static EXTERNAL void first_region(void)
{
#pragma omp parallel /* first_region */
    work_for(100);
}

static EXTERNAL void second_region(void)
{
#pragma omp parallel /* second_region */
    work_for(50);
}

static EXTERNAL void region(void)
{
    omp_set_max_active_levels(2);
#pragma omp parallel
    {
        first_region();
        second_region();
    }
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static EXTERNAL void first_tree(int depth)
{
    if (depth == 0) {
        work_for(25);
        return;
    }
    for (int half = 0; half < 2; half++) {
#pragma omp task /* first_tree */
        first_tree(depth - 1);
    }
#pragma omp taskwait
}

static EXTERNAL void second_tree(void)
{
#pragma omp parallel /* second_tree */
    work_for(100);
}

/* Tasks that make tasks, beside a task that forks a region. */
static EXTERNAL void tree(void)
{
    omp_set_max_active_levels(2);
#pragma omp parallel
#pragma omp single
    {
#pragma omp task
        second_tree();
        first_tree(4);
    }
}

static volatile double cells[8];

/* gcc keeps one copy of this, to which the other body jumps, unless the owners have attributes. */
#define SAME_WORK(milliseconds)                                                                    \
    do {                                                                                           \
        work_for((milliseconds) / 2);                                                              \
        for (int cell = 0; cell < count; cell++)                                                   \
            cells[cell % 7] += 3 * cells[cell % 7 + 1];                                            \
        work_for((milliseconds) / 2);                                                              \
        cells[0]++;                                                                                \
    } while (0)

static void first_twins(void)
{
    for (int i = 0; i < 4; i++) {
#pragma omp task /* first_twins */
        SAME_WORK(100);
    }
}

static void second_twins(void)
{
#pragma omp parallel /* second_twins */
    SAME_WORK(100);
}

static EXTERNAL void twins(void)
{
    second_twins();
#pragma omp parallel
#pragma omp single
    first_twins();
}

int main(int argc, char **argv)
{
    static const Scenario scenarios[] = {
        {"tasks", tasks}, {"loop", loop}, {"region", region}, {"tree", tree}, {"twins", twins}, {0},
    };
    int status = run_scenario(scenarios, argc, argv);
    KEEP_FRAME();
    return status;
}
