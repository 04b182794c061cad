/* What a process did is in its recording, and what it did not do is not. */

#include "support/features.h"
#include "support/json_report.h"

#define MOCK_COUNTERS                                                                              \
    "LIBPFM_FORCE_PMU=skx LD_PRELOAD=\"$VPROF_BUILD\"/tests/programs/libmock-counters.so "
#define CYCLES "--event PAPI_TOT_CYC@1000000"
#define WORK_NANOSECONDS 2e8
#define MIB (1024.0 * 1024)

static gboolean has_mock_counters(void)
{
    if (!build_has("papi"))
        return FALSE;

    g_autoptr(Outcome) outcome = shell(MOCK_COUNTERS "vmon --no-names -o probe " CYCLES " true");
    if (outcome->status != 0)
        g_test_skip(g_strchomp(outcome->errors));
    return outcome->status == 0;
}

static void test_papi_events_are_not_lost(void)
{
    static const char *const scenarios[] = {"blocks-signals", "resets-signals",
                                            "closes-descriptors", "works-in-a-child"};
    if (!has_mock_counters())
        return;

    for (gsize i = 0; i < G_N_ELEMENTS(scenarios); i++) {
        shell_ok(MOCK_COUNTERS "vmon -o run " CYCLES " lossy %s", scenarios[i]);
        g_autoptr(Report) report = report_of("run");
        g_assert_cmpuint(report_count_processor_events(report), ==, 1);
        g_assert_cmpfloat(report_total(report, "work"), >, 0.7 * WORK_NANOSECONDS);
    }
}

static void test_loss_of_polled_events_is_told(void)
{
    if (!has_mock_counters())
        return;

    shell_ok(MOCK_COUNTERS "VMON_POLL=1 vmon -o run " CYCLES " lossy closes-descriptors");
    g_autoptr(Report) report = report_of("run");
    JsonObject *warning = report_find(report, "warnings", "kind", "undercounted-event");
    g_assert_nonnull(warning);
    assert_contains(row_text(warning, "text"), "closed PAPI's descriptors");
}

static double peak_of_sleep(const char *scenario)
{
    g_autofree char *command = g_strconcat("lossy ", scenario, NULL);
    g_autoptr(Report) report = report_of_recording(command);
    return row_number(report_find(report, "processes", "command", "sleep 0.1"), "peak_rss_bytes");
}

static void test_peak_after_fork_and_exec(void)
{
    double inherited = peak_of_sleep("is-large-and-starts-sleep");
    g_assert_cmpfloat(inherited, >, 0);
    g_assert_cmpfloat(inherited, <, 20 * MIB);
    g_assert_cmpfloat(peak_of_sleep("has-a-large-child"), >, 100 * MIB);
}

static void test_execveat_is_followed(void)
{
    g_autoptr(Report) report = report_of_recording("lossy execs-at");
    g_assert_cmpfloat(report_total(report, "work"), >, 0.15);
    assert_contains(row_text(report_find(report, "warnings", "kind", "unprofiled"), "text"),
                    "called exec to run true");
}

static void assert_all_beats(const char *run)
{
    g_autofree char *path = g_strconcat(run, ".count", NULL);
    g_autofree char *count = read_file(path);
    g_autoptr(Report) report = report_of(run);
    g_assert_cmpfloat(row_number(report_find(report, "flow", "name", "beat"), "calls"), ==,
                      g_ascii_strtod(count, NULL));
    g_assert_cmpfloat(row_number(report_find(report, "blocks", "name", "beat"), "count"), ==,
                      g_ascii_strtod(count, NULL));
    g_assert_null(report_find(report, "warnings", "kind", "damaged"));
}

/* From an age of 12 s on, lasting totals are written only every 1.5 s. Each run is killed a second
 * after its last call, at another point of that interval. */
static void test_kill_loses_less_than_a_second_of_totals(void)
{
    shell_ok(
        "for seconds in 13.0 13.4 13.8 14.2; do SECONDS_TO_BEAT=$seconds vmon -o killed-$seconds"
        " lossy-traced beats-and-is-killed > killed-$seconds.count & done;"
        " SECONDS_TO_BEAT=15 vmon -o whole lossy-traced beats > whole.count; wait");

    static const char *const runs[] = {"killed-13.0", "killed-13.4", "killed-13.8", "killed-14.2",
                                       "whole"};
    for (gsize i = 0; i < G_N_ELEMENTS(runs); i++)
        assert_all_beats(runs[i]);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/losses/papi", test_papi_events_are_not_lost);
    test_add("/losses/papi-polled", test_loss_of_polled_events_is_told);
    test_add("/losses/peak-after-exec", test_peak_after_fork_and_exec);
    test_add("/losses/execveat", test_execveat_is_followed);
    test_add("/losses/killed-totals", test_kill_loses_less_than_a_second_of_totals);
    return g_test_run();
}
