/* Comparing a run with its baseline. */

#include "analysis/comparison.h"
#include "support/harness.h"
#include "support/made_up.h"

enum {
    DRAWN_SAMPLES = 500,
    DRAWN_ROUTINES = 10,
    DRAWN_PAIRS = 400,
};

static Profile *make_profile(guint32 first_pid, guint relax_hits, guint copy_hits,
                             const char *third)
{
    Profile *profile = made_up_profile();
    Process *process = made_up_process(profile, first_pid);
    made_up_samples(profile, process, "main;solve;relax", relax_hits, 1);
    made_up_samples(profile, process, "main;copy", copy_hits, 1);
    made_up_samples(profile, made_up_process(profile, first_pid + 1), third, 300, 1);
    return profile;
}

static Profile *make_pair(void)
{
    Profile *profile = make_profile(20, 1500, 410, "main;fresh");
    profile->baseline = make_profile(10, 1000, 400, "main;gone");
    profile_finish(profile->baseline);
    return profile;
}

static void assert_change(const Comparison *comparison, guint position, const char *name,
                          double difference, const char *verdict)
{
    const RoutineChange *routine = comparison_routine(comparison, position);
    g_assert_cmpstr(routine->name, ==, name);
    assert_near(change_difference(&routine->self), difference, 1e-9);
    g_assert_cmpstr(change_verdict(&routine->self), ==, verdict);
}

static void test_routines_and_paths_are_matched_by_name(void)
{
    g_autoptr(Profile) profile = make_pair();
    g_autoptr(Analysis) analysis = made_up_analysis(profile, NULL);
    const Comparison *comparison = analysis->comparison;

    assert_change(comparison, 0, "relax", 5, "slower");
    assert_change(comparison, 1, "fresh", 3, "slower");
    assert_change(comparison, 2, "gone", -3, "faster");
    assert_change(comparison, 3, "copy", 0.1, "noise");
    g_assert_true(comparison_exceeds(comparison, 0.29));
    g_assert_false(comparison_exceeds(comparison, 0.31));

    NodeId main_node = call_tree_children(analysis->top_down, CALL_TREE_ROOT).ids[0];
    NodeId solve_node = call_tree_children(analysis->top_down, main_node).ids[0];
    assert_near(comparison->by_node[solve_node].before, 10, 1e-9);
    assert_near(comparison->by_node[solve_node].after, 15, 1e-9);
}

static void test_a_pid_stands_for_its_counterpart(void)
{
    g_autoptr(Profile) profile = make_pair();
    g_autoptr(Filter) filter = filter_new();
    g_array_append_vals(filter->pids, &(NumberRange){20, 20}, 1);
    g_autoptr(Analysis) analysis = made_up_analysis(profile, filter);

    assert_near(analysis->comparison->whole.before, 14, 1e-9);
    assert_near(analysis->comparison->whole.after, 19.1, 1e-9);
}

/* As on a busy machine, where a sample comes late and stands for several periods. */
static Profile *draw_profile(GRand *random)
{
    Profile *profile = made_up_profile();
    Process *process = made_up_process(profile, 1);
    process->has_capture = TRUE;

    for (int i = 0; i < DRAWN_SAMPLES; i++) {
        char stack[] = {(char)('A' + g_rand_int_range(random, 0, DRAWN_ROUTINES)), '\0'};
        made_up_samples(profile, process, stack, i % 4 == 0 ? 9 : 1, 1);
    }
    return profile;
}

/* At three standard deviations, about 3 in 1,000 would pass by chance; twice that is allowed. */
static void test_chance_is_seldom_called_a_change(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    guint false_alarms = 0;

    for (int i = 0; i < DRAWN_PAIRS; i++) {
        g_autoptr(Profile) profile = draw_profile(random);
        profile->baseline = draw_profile(random);
        profile_finish(profile->baseline);
        g_autoptr(Analysis) analysis = made_up_analysis(profile, NULL);

        for (guint j = 0; j < analysis->comparison->routines->len; j++)
            false_alarms +=
                change_is_real(&comparison_routine(analysis->comparison, j)->self) ? 1 : 0;
        g_assert_false(comparison_exceeds(analysis->comparison, 0));
    }
    g_assert_cmpuint(false_alarms, <=, DRAWN_PAIRS * DRAWN_ROUTINES * 6 / 1000);
}

static void test_a_regression_fails_the_job(void)
{
    shell_ok("vmon -o old shares 0.4 && vmon -o same shares 0.4 && vmon -o new shares 1.6");
    shell_ok("cprof --baseline old --fail-above 20 same | grep 'No routine has changed'");
    shell_ok("cprof --baseline new --fail-above 0 old | grep -E 'heavy .* faster'");
    shell_ok("cprof --baseline old --fail-above 400%% new | grep -E 'heavy .* slower'");
    shell_ok("cprof --baseline old --export report.pdf new && pdftotext report.pdf - | grep -c "
             "'red is slower'");
    shell_ok("cprof --baseline old --format json new | grep '\"verdict\" : \"slower\"'");
    shell_ok("mkdir bare && cp old/procmon_* bare");

    static const WrongCall calls[] = {
        {"--baseline old --fail-above 20 new", 3, "The largest real change is in heavy"},
        {"--baseline old --fail-above 20,5 --within heavy --format json new", 3,
         "larger than 20.5%"},
        {"--baseline bare --fail-above 20 new", 1, "cannot be compared"},
        {"--baseline nowhere new", 1, "the baseline: nowhere"},
        {"--baseline old --fail-above much new", 2, "takes a percentage"},
        {"--fail-above 20 new", 2, "needs a --baseline"},
    };
    assert_wrong_calls("cprof", calls, G_N_ELEMENTS(calls));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/compare/matching", test_routines_and_paths_are_matched_by_name);
    test_add("/compare/pids", test_a_pid_stands_for_its_counterpart);
    test_add("/compare/chance", test_chance_is_seldom_called_a_change);
    test_add("/compare/gate", test_a_regression_fails_the_job);
    return g_test_run();
}
