/* Which loops are found to be in step with the tick. The ticks are simulated, since a busy machine
 * would break the step. */

#include "collect/cpu/rhythm.h"

#include <glib.h>

#define MS UINT64_C(1000000)

typedef struct {
    uint64_t tick_ns;
    uint64_t period_ns;
    uint64_t work_ns;
    uint64_t first_tick_ns;
} Loop;

static gboolean is_found_in_step(Loop loop)
{
    const uint64_t timer_period_ns = 4 * MS;
    ThreadUsage now = {0};
    Rhythm rhythm;
    rhythm_start(&rhythm, &now);
    uint64_t signalled_periods = 0;

    for (uint64_t time = loop.first_tick_ns; time < 20000 * MS; time += loop.tick_ns) {
        if (time % loop.period_ns >= loop.work_ns)
            continue;
        now.monotonic_ns = time;
        now.sleeps = (long)(time / loop.period_ns);
        now.cpu_ns = time / loop.period_ns * loop.work_ns + time % loop.period_ns;
        now.ticked_ns += loop.tick_ns;

        bool is_due = now.cpu_ns / timer_period_ns > signalled_periods;
        signalled_periods = now.cpu_ns / timer_period_ns;
        if (is_due && rhythm_add_signal(&rhythm, &now, loop.tick_ns, timer_period_ns))
            return TRUE;
    }
    return FALSE;
}

static void test_loops_in_step(void)
{
    g_assert_true(is_found_in_step((Loop){4 * MS, 20 * MS, 3600000, MS}));
    g_assert_true(is_found_in_step((Loop){4 * MS, 8 * MS, 3600000, MS}));
    g_assert_true(is_found_in_step((Loop){4 * MS, 100 * MS, 10 * MS, MS}));
    g_assert_true(is_found_in_step((Loop){4 * MS, MS, 300000, 100000}));
    g_assert_true(is_found_in_step((Loop){MS, 20 * MS, 2500000, 100000}));
}

/* A few in a hundred happen to be so nearly in step that it takes seconds to tell. */
static void test_other_loops(void)
{
    const int count = 500;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int found = 0;

    for (int i = 0; i < count; i++) {
        Loop loop = {i % 2 == 0 ? MS : 4 * MS, g_rand_int_range(random, MS / 2, 30 * MS)};
        loop.work_ns = loop.period_ns * g_rand_int_range(random, 5, 100) / 100;
        found += is_found_in_step(loop);
    }
    g_assert_cmpint(found, <, count / 20);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/rhythm/in-step", test_loops_in_step);
    g_test_add_func("/rhythm/others", test_other_loops);
    return g_test_run();
}
