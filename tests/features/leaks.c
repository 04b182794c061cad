/* What is a leak, and what only looks like one. */

#include "features/memory/envelope.h"
#include "features/memory/growth.h"
#include "features/registry.h"
#include "support/json_report.h"
#include "support/made_up.h"
#include "support/mpi.h"

#include <math.h>

#define SECONDS 20
#define RATE (5 * MIB)

static double steady_leak(double time)
{
    return 100 * MIB + RATE * time;
}

static double leak_in_steps(double time)
{
    return 100 * MIB + RATE * floor(time);
}

static double leak_under_a_sawtooth(double time)
{
    return steady_leak(time) + 40 * MIB * fmod(time, 0.7);
}

static double leak_with_a_one_off(double time)
{
    return steady_leak(time) + (time > 9 ? 500 * MIB : 0);
}

static double late_leak(double time)
{
    return 100 * MIB + RATE * fmax(0, time - 11);
}

static double leak_freed_at_exit(double time)
{
    return time < SECONDS - 0.2 ? steady_leak(time) : MIB;
}

static double leak_in_the_last_quarter(double time)
{
    return 100 * MIB + RATE * fmax(0, time - 15);
}

static double leak_between_two_waits(double time)
{
    return 100 * MIB + RATE * CLAMP(time - 7, 0, 7);
}

static double four_arrays(double time)
{
    return 10 * MIB * floor(time / 4.5);
}

static double flat(double time)
{
    return 100 * MIB + 4096 * time;
}

static double one_off(double time)
{
    return time > 15 ? 900 * MIB : 10 * MIB;
}

static double three_phases(double time)
{
    return 100 * MIB * floor(time / 7);
}

static double warm_up(double time)
{
    return RATE * fmin(time, 0.7 * SECONDS);
}

static double filling_cache(double time)
{
    return 500 * MIB * (1 - exp(-time / 4));
}

static double sawtooth_period;

static double sawtooth(double time)
{
    return 10 * MIB + 20 * MIB * fmod(time, sawtooth_period);
}

/* 0 if it is no leak. */
static double rate_with_cpus(double (*bytes_at)(double), double busy_cpus)
{
    g_autoptr(Profile) profile = made_up_profile();
    Process *process = made_up_process(profile, 1);
    Growth growth;

    made_up_memory(process, SECONDS, bytes_at);
    for (guint i = 0; i < process->readings->len; i++) {
        Reading *reading = &g_array_index(process->readings, Reading, i);
        reading->values[GAUGE_USER_TIME] = busy_cpus * reading->time;
    }
    return growth_find(process, 0, INFINITY, &growth) ? growth.bytes_per_second : 0;
}

static double rate_of(double (*bytes_at)(double))
{
    return rate_with_cpus(bytes_at, 1);
}

static void test_leaks_are_found_with_their_rate(void)
{
    assert_near(rate_of(steady_leak) / RATE, 1, 0.01);
    assert_near(rate_of(leak_in_steps) / RATE, 1, 0.1);
    assert_near(rate_of(leak_under_a_sawtooth) / RATE, 1, 0.1);
    assert_near(rate_of(leak_with_a_one_off) / RATE, 1, 0.1);
    assert_near(rate_of(late_leak) / RATE, 1, 0.1);
    assert_near(rate_of(leak_in_the_last_quarter) / RATE, 1, 0.1);
    assert_near(rate_with_cpus(leak_between_two_waits, 0) / RATE, 1, 0.1);
    assert_near(rate_of(leak_freed_at_exit) / RATE, 1, 0.1);
}

static void test_other_growth_is_no_leak(void)
{
    assert_near(rate_of(flat), 0, 0);
    assert_near(rate_of(one_off), 0, 0);
    assert_near(rate_of(three_phases), 0, 0);
    assert_near(rate_of(four_arrays), 0, 0);
    assert_near(rate_of(warm_up), 0, 0);
    assert_near(rate_of(filling_cache), 0, 0);
}

static void test_no_sawtooth_is_a_leak(void)
{
    for (int hundredths = 11; hundredths <= 1200; hundredths += 7) {
        sawtooth_period = hundredths / 100.0;
        if (rate_of(sawtooth) != 0 || rate_with_cpus(sawtooth, 0) != 0)
            g_error("a tooth of %g s was taken for a leak", sawtooth_period);
    }
}

static void test_filling_one_array_is_no_leak(void)
{
    g_autoptr(Profile) profile = made_up_profile();
    Process *process = made_up_process(profile, 1);
    Growth growth;

    made_up_memory(process, SECONDS, steady_leak);
    for (guint i = 0; i < process->readings->len; i++)
        g_array_index(process->readings, Reading, i).values[GAUGE_ALLOCATED] = 1000 * MIB;
    g_assert_false(growth_find(process, 0, INFINITY, &growth));
}

static double spike(double time)
{
    return fabs(time - 7.3) < 0.01 ? 900 * MIB : MIB;
}

static void test_thinning_keeps_a_spike(void)
{
    g_autoptr(Profile) profile = made_up_profile();
    Process *process = made_up_process(profile, 1);
    g_autofree Envelope *envelope = envelope_new(GAUGE_RESIDENT, GAUGE_RESIDENT, 0, SECONDS, 4);

    made_up_memory(process, SECONDS, spike);
    envelope_add(envelope, process);
    g_assert_cmpfloat(envelope->spans[1].highest, ==, 900 * MIB);
    g_assert_cmpfloat(envelope->spans[2].highest, ==, MIB);
}

static JsonObject *only_leak_of(Report *report, const char *printed_pid)
{
    guint count = 0;
    for (guint i = 0; i < report_count(report, "findings"); i++)
        count += strcmp(row_text(report_row(report, "findings", i), "kind"), "leak") == 0;
    g_assert_cmpuint(count, ==, 1);

    JsonObject *leak = report_find(report, "findings", "kind", "leak");
    g_assert_cmpfloat(row_number(leak, "pid"), ==, g_ascii_strtod(printed_pid, NULL));
    assert_near(row_number(leak, "bytes_per_second") / MIB, 40, 4);
    return leak;
}

static void test_one_of_four_processes(void)
{
    g_autofree char *pid = shell_output("vmon -o run growth");
    g_autoptr(Report) report = report_of("run");
    JsonObject *leak = only_leak_of(report, pid);
    g_assert_cmpstr(row_text(leak, "function"), ==, "take_block");
}

static void test_one_of_four_ranks(void)
{
    g_autofree char *pid = shell_output(MPIRUN " vmon -o run growth");
    g_autoptr(Report) report = report_of("run");
    g_assert_cmpfloat(row_number(only_leak_of(report, pid), "rank"), ==, 2);
}

static void test_the_demo_leaks_in_the_named_routine(void)
{
    g_autoptr(Report) report = report_of_recording("env OMP_WAIT_POLICY=passive heat");
    JsonObject *leak = report_find(report, "findings", "kind", "leak");

    g_assert_cmpuint(report_count(report, "processes"), ==, 4);
    g_assert_nonnull(leak);
    g_assert_cmpstr(row_text(leak, "function"), ==, "take_snapshot");
}

static double ten_mib_a_second(double time)
{
    return 10 * MIB * time;
}

static void test_a_leak_tells_of_the_filtered_time_only(void)
{
    g_autoptr(Profile) profile = made_up_profile();
    made_up_memory(made_up_process(profile, 1), 20, ten_mib_a_second);
    g_autoptr(Filter) filter = filter_new();
    filter->to = 8;

    g_autoptr(Query) query = made_up_query(profile, filter);
    g_autoptr(GString) texts = g_string_new(NULL);
    for (guint i = 0; i < query_findings(query)->len; i++)
        g_string_append(texts, finding_at(query_findings(query), i)->text);
    assert_contains(texts->str, "and reached 80.0 MiB");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/leaks/rates", test_leaks_are_found_with_their_rate);
    test_add("/leaks/other-growth", test_other_growth_is_no_leak);
    test_add("/leaks/sawtooth", test_no_sawtooth_is_a_leak);
    test_add("/leaks/filled-array", test_filling_one_array_is_no_leak);
    test_add("/leaks/spike", test_thinning_keeps_a_spike);
    test_add("/leaks/four-processes", test_one_of_four_processes);
    test_add("/leaks/four-ranks", test_one_of_four_ranks);
    test_add("/leaks/demo", test_the_demo_leaks_in_the_named_routine);
    test_add("/leaks/time-filter", test_a_leak_tells_of_the_filtered_time_only);
    return g_test_run();
}
