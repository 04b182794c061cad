/* The job's account and its verdict. */

#include "features/budget/budget.h"
#include "features/job/verdict.h"
#include "query/job_account.h"
#include "support/harness.h"
#include "support/made_up.h"

static double constant(double time)
{
    return 100 * MIB;
}

/* A process whose gauges each grow at a fixed rate a second. */
static void add_process(Profile *profile, double start, double seconds,
                        const double rates[GAUGE_COUNT])
{
    Process *process = made_up_process(profile, profile->processes->len + 1);
    process->start_unix = (gint64)(start * G_USEC_PER_SEC);
    made_up_memory(process, seconds, constant);

    for (guint i = 0; i < process->readings->len; i++) {
        Reading *reading = &g_array_index(process->readings, Reading, i);
        for (Gauge gauge = 0; gauge < GAUGE_COUNT; gauge++)
            reading->values[gauge] += rates[gauge] * reading->time;
    }
}

static Profile *make_overlapping_processes(void)
{
    Profile *profile = made_up_profile();
    add_process(profile, 0, 10, (double[GAUGE_COUNT]){0});
    add_process(profile, 1, 6, (double[GAUGE_COUNT]){[GAUGE_USER_TIME] = 1});
    add_process(profile, 5, 4,
                (double[GAUGE_COUNT]){[GAUGE_USER_TIME] = 1.5, [GAUGE_SYSTEM_TIME] = 0.5});
    return profile;
}

static void test_multitasking_and_memory(void)
{
    static const double expected[] = {2, 4, 2, 2};
    g_autoptr(Profile) profile = make_overlapping_processes();
    g_autoptr(Query) query = made_up_query(profile, NULL);
    const Job *job = query_job(query);

    g_assert_cmpuint(job->busy_seconds->len, ==, G_N_ELEMENTS(expected));
    for (guint cpus = 0; cpus < job->busy_seconds->len; cpus++)
        assert_near(g_array_index(job->busy_seconds, double, cpus), expected[cpus], 0.1);
    assert_near(job->counts[GAUGE_USER_TIME], 12, 0.1);
    assert_near(job->counts[GAUGE_SYSTEM_TIME], 2, 0.1);
    assert_near(job->peak_bytes / MIB, 300, 1);
    assert_near(job->byte_seconds / MIB, 2000, 20);
    g_assert_cmpuint(g_array_index(job->commands, CommandAccount, 0).process_count, ==, 3);
}

static double spike(double time)
{
    return time > 4.99 && time < 5.01 ? 900 * MIB : MIB;
}

static void test_peak_of_the_sum_keeps_a_spike(void)
{
    g_autoptr(Profile) profile = made_up_profile();
    add_process(profile, 0, 10, (double[GAUGE_COUNT]){0});
    made_up_memory(made_up_process(profile, 2), 10, spike);
    g_autoptr(Query) query = made_up_query(profile, NULL);

    assert_near(query_job(query)->peak_bytes / MIB, 1000, 0.1);
}

static void test_time_filter(void)
{
    g_autoptr(Profile) profile = make_overlapping_processes();
    g_autoptr(Filter) filter = filter_new();
    filter->from = 2;
    filter->to = 6;
    g_autoptr(Query) query = made_up_query(profile, filter);

    assert_near(job_cpu_seconds(query_job(query)->counts), 6, 0.01);
}

/* Traffic says nothing of how long it took. */
static void test_verdicts(void)
{
    static const struct {
        Bound bound;
        double rates[GAUGE_COUNT];
    } cases[] = {
        {BOUND_BY_CPU, {[GAUGE_USER_TIME] = 0.9, [GAUGE_DISK_BYTES_WRITTEN] = 1e8}},
        {BOUND_BY_CPU, {[GAUGE_USER_TIME] = 0.2, [GAUGE_CPU_WAIT] = 0.8}},
        {BOUND_BY_CPU, {[GAUGE_SYSTEM_TIME] = 1}},
        {BOUND_BY_IO, {[GAUGE_USER_TIME] = 0.1, [GAUGE_DISK_WAIT] = 0.8}},
        {BOUND_BY_WAITING, {[GAUGE_USER_TIME] = 0.1, [GAUGE_DISK_BYTES_WRITTEN] = 1e8}},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Profile) profile = made_up_profile();
        add_process(profile, 0, 10, cases[i].rates);
        g_autoptr(Query) query = made_up_query(profile, NULL);
        g_assert_cmpint(verdict_of(query).bound, ==, cases[i].bound);
    }
}

static void test_a_job_is_starved_if_that_wait_is_its_largest_part(void)
{
    static const struct {
        gboolean is_starved;
        Bound bound;
        double rates[GAUGE_COUNT];
    } cases[] = {
        {TRUE, BOUND_BY_CPU, {[GAUGE_USER_TIME] = 0.1, [GAUGE_CPU_WAIT] = 0.6}},
        {TRUE, BOUND_BY_IO, {[GAUGE_DISK_WAIT] = 0.3, [GAUGE_CPU_WAIT] = 0.6}},
        {FALSE, BOUND_BY_WAITING, {[GAUGE_USER_TIME] = 0.1, [GAUGE_CPU_WAIT] = 0.3}},
        {FALSE, BOUND_BY_CPU, {[GAUGE_USER_TIME] = 0.6, [GAUGE_CPU_WAIT] = 0.4}},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Profile) profile = made_up_profile();
        add_process(profile, 0, 10, cases[i].rates);
        g_autoptr(Query) query = made_up_query(profile, NULL);
        g_assert_cmpint(verdict_of(query).is_starved, ==, cases[i].is_starved);
        g_assert_cmpint(verdict_of(query).bound, ==, cases[i].bound);
    }
}

static void test_the_collector_is_no_part_of_the_budget(void)
{
    g_autoptr(Profile) profile = made_up_profile();
    add_process(profile, 0, 10, (double[GAUGE_COUNT]){[GAUGE_USER_TIME] = 0.3});
    Process *process = profile->processes->pdata[0];
    process->collector_seconds = 1;
    g_autoptr(Query) query = made_up_query(profile, NULL);
    assert_near(job_program_seconds(query_job(query)), 2, 0.02);
    assert_near(query_budget(query)->on_cpu, 2, 0.02);
    assert_near(query_budget(query)->total, 10, 0.1);
}

static void test_verdicts_on_real_programs(void)
{
    static const char *const cases[][2] = {
        {"shares 0.5", "CPU-bound"},
        {"sh -c 'head -c 20M /dev/zero > file; sleep 2'", "wait-bound"},
        {"dd if=/dev/zero of=/dev/null bs=1M count=20000", "I/O-bound"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text =
            shell_output("vmon -o run %s && cprof --view job run | tail -1", cases[i][0]);
        assert_contains(text, cases[i][1]);
        assert_contains(text, "view next");
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/job/multitasking", test_multitasking_and_memory);
    test_add("/job/spike", test_peak_of_the_sum_keeps_a_spike);
    test_add("/job/time-filter", test_time_filter);
    test_add("/job/verdicts", test_verdicts);
    test_add("/job/starved", test_a_job_is_starved_if_that_wait_is_its_largest_part);
    test_add("/job/collector", test_the_collector_is_no_part_of_the_budget);
    test_add("/job/real-verdicts", test_verdicts_on_real_programs);
    return g_test_run();
}
