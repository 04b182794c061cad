/* Comparing a run with its baseline. */

#include "features/compare/comparison.h"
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
    g_assert_cmpstr(change_verdict(&routine->self, UNIT_SECONDS), ==, verdict);
}

static void test_routines_and_paths_are_matched_by_name(void)
{
    g_autoptr(Profile) profile = make_pair();
    g_autoptr(Query) query = made_up_query(profile, NULL);
    const Comparison *comparison = query_comparison(query);

    assert_change(comparison, 0, "relax", 5, "slower");
    assert_change(comparison, 1, "fresh", 3, "slower");
    assert_change(comparison, 2, "gone", -3, "faster");
    assert_change(comparison, 3, "main", 0, "noise");
    g_assert_true(change_is_real(routine_change_deciding(comparison_routine(comparison, 3))));
    assert_change(comparison, 5, "copy", 0.1, "noise");
    g_assert_true(change_exceeds(&comparison->whole, 0.29));
    g_assert_false(change_exceeds(&comparison->whole, 0.31));

    NodeId main_node = call_tree_children(query_tree(query), CALL_TREE_ROOT).ids[0];
    NodeId solve_node = call_tree_children(query_tree(query), main_node).ids[0];
    assert_near(comparison->by_node[solve_node].before, 10, 1e-9);
    assert_near(comparison->by_node[solve_node].after, 15, 1e-9);
}

static void test_a_pid_stands_for_its_counterpart(void)
{
    g_autoptr(Profile) profile = make_pair();
    g_autoptr(Filter) filter = filter_new();
    g_array_append_vals(filter->pids, &(NumberRange){20, 20}, 1);
    g_autoptr(Query) query = made_up_query(profile, filter);

    assert_near(query_comparison(query)->whole.before, 14, 1e-9);
    assert_near(query_comparison(query)->whole.after, 19.1, 1e-9);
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
        g_autoptr(Query) query = made_up_query(profile, NULL);

        for (guint j = 0; j < query_comparison(query)->routines->len; j++)
            false_alarms +=
                change_is_real(&comparison_routine(query_comparison(query), j)->self) ? 1 : 0;
        g_assert_false(change_exceeds(&query_comparison(query)->whole, 0));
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
        {"--baseline old --fail-above 20 new", 3, "The largest growth is in heavy"},
        {"--baseline old --fail-above 20,5 --within heavy --format json new", 3,
         "larger than 20.5%"},
        {"--baseline bare --fail-above 20 new", 1, "cannot be compared"},
        {"--baseline nowhere new", 1, "the baseline: nowhere"},
        {"--baseline old --fail-above much new", 2, "takes a percentage"},
        {"--fail-above 20 new", 2, "needs a --baseline"},
    };
    assert_wrong_calls("cprof", calls, G_N_ELEMENTS(calls));
}

static Query *compare_stacks(Profile **profile, const char *const *before, const char *const *after)
{
    *profile = made_up_profile();
    (*profile)->baseline = made_up_profile();
    Process *later = made_up_process(*profile, 2);
    Process *earlier = made_up_process((*profile)->baseline, 1);

    for (guint i = 0; before[i] != NULL; i++)
        made_up_samples((*profile)->baseline, earlier, before[i], 1000 * (i + 1), 1);
    for (guint i = 0; after[i] != NULL; i++)
        made_up_samples(*profile, later, after[i], 1000 * (i + 1), 1);
    profile_finish((*profile)->baseline);
    return made_up_query(*profile, NULL);
}

static void test_regions_that_have_moved_are_no_change(void)
{
    g_autoptr(Profile) profile = NULL;
    g_autoptr(Query) query =
        compare_stacks(&profile, (const char *[]){"f [OpenMP line 11]", "f [OpenMP line 21]", NULL},
                       (const char *[]){"f [OpenMP line 12]", "f [OpenMP line 22]", NULL});

    g_assert_cmpuint(query_comparison(query)->routines->len, ==, 2);
    assert_near(change_difference(&comparison_routine(query_comparison(query), 0)->self), 0, 1e-9);
}

static void test_regions_that_cannot_be_paired_are_compared_as_one(void)
{
    g_autoptr(Profile) profile = NULL;
    g_autoptr(Query) query =
        compare_stacks(&profile, (const char *[]){"f [OpenMP line 11]", NULL},
                       (const char *[]){"f [OpenMP line 12]", "f [OpenMP line 22]", NULL});

    g_assert_cmpuint(query_comparison(query)->routines->len, ==, 1);
    assert_near(change_difference(&comparison_routine(query_comparison(query), 0)->self), 20, 1e-9);
}

static void test_namesakes_in_two_files_stay_apart(void)
{
    write_file("util.c", "#include \"work.h\"\n"
                         "static NOINLINE void init(double seconds) { WORK_FOR(seconds); }\n"
                         "void ENTRY(double seconds) { init(seconds); }\n");
    write_file("main.c",
               "void a(double), b(double);\n"
               "int main(int n, char **v) { a(n > 1 ? 0.9 : 0.1); b(n > 1 ? 0.1 : 0.9); }\n");
    shell_ok(
        "for x in a b; do mkdir $x; cp util.c $x;"
        " gcc -g -O1 -I\"$VPROF_SOURCE\"/tests/programs -DENTRY=$x -c $x/util.c -o $x.o; done");
    shell_ok("gcc -g main.c a.o b.o && vmon -o old ./a.out && vmon -o new ./a.out swapped");
    shell_ok("cprof --baseline old new > text && grep 'init .*slower' text && grep 'init .*faster' "
             "text");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/compare/matching", test_routines_and_paths_are_matched_by_name);
    test_add("/compare/pids", test_a_pid_stands_for_its_counterpart);
    test_add("/compare/chance", test_chance_is_seldom_called_a_change);
    test_add("/compare/gate", test_a_regression_fails_the_job);
    test_add("/compare/moved-regions", test_regions_that_have_moved_are_no_change);
    test_add("/compare/unpaired-regions", test_regions_that_cannot_be_paired_are_compared_as_one);
    test_add("/compare/namesakes", test_namesakes_in_two_files_stay_apart);
    return g_test_run();
}
