/* Every part of a program is sampled as often as it deserves, whatever its rhythm and wherever it
 * runs. */

#include "support/compile.h"
#include "support/json_report.h"

#include <linux/perf_event.h>
#include <math.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    STAGE_COUNT = 4,
};

/* Four standard errors, for a quarter of 375 samples. */
#define SHARE_SLACK 0.09

static const char *const stage_names[] = {"first_stage", "second_stage", "third_stage",
                                          "fourth_stage"};

static gboolean has_perf_events(void)
{
    struct perf_event_attr attributes = {.size = sizeof attributes,
                                         .type = PERF_TYPE_SOFTWARE,
                                         .config = PERF_COUNT_SW_TASK_CLOCK,
                                         .exclude_kernel = TRUE,
                                         .exclude_hv = TRUE};
    int event = prctl(PR_GET_SECCOMP) == 0
                    ? (int)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, 0)
                    : -1;
    if (event < 0)
        g_test_skip("perf events are denied here");
    else
        close(event);
    return event >= 0;
}

/* Returns the sum of the stages' times. */
static double record_stages(const char *command, double *spent)
{
    g_autofree char *output = shell_output("%s", command);
    char *next = output;
    double sum = 0;
    for (int i = 0; i < STAGE_COUNT; i++) {
        spent[i] = g_ascii_strtod(next, &next);
        sum += spent[i];
    }
    return sum;
}

static void assert_stages_have_their_shares(const char *command)
{
    double spent[STAGE_COUNT];
    double sum = record_stages(command, spent);
    g_autoptr(Report) report = report_of("run");

    double sampled = 0;
    for (int i = 0; i < STAGE_COUNT; i++)
        sampled += report_total(report, stage_names[i]);
    assert_near(sampled / sum, 1, 0.2);
    for (int i = 0; i < STAGE_COUNT; i++)
        assert_near(report_total(report, stage_names[i]) / sampled, spent[i] / sum, SHARE_SLACK);
}

static void test_loop_that_sleeps(void)
{
    if (has_perf_events())
        assert_stages_have_their_shares("vmon -o run rhythms sleeps");
}

static void test_loop_that_spins(void)
{
    if (has_perf_events())
        assert_stages_have_their_shares("vmon -o run rhythms spins");
}

static void test_short_threads_among_brief_ones(void)
{
    if (has_perf_events())
        assert_stages_have_their_shares("vmon -o run rhythms mixed-threads");
}

static void test_lasting_thread_after_brief_ones(void)
{
    if (has_perf_events())
        assert_stages_have_their_shares("vmon -o run rhythms lasting-thread");
}

static void test_threads_of_a_millisecond(void)
{
    if (has_perf_events())
        assert_stages_have_their_shares("vmon -o run rhythms short-threads");
}

/* By how much the share of everything but the three stages of user code is overstated. */
static double error_of_system_share(void)
{
    double spent[STAGE_COUNT];
    double sum = record_stages("rm -rf run; vmon -o run rhythms sleeps-and-reads", spent);
    g_autoptr(Report) report = report_of("run");
    double in_kernel = report_sampled_seconds(report) - report_total(report, "first_stage") -
                       report_total(report, "third_stage") - report_total(report, "fourth_stage");

    assert_near(report_sampled_seconds(report) / sum, 1, 0.05);
    return (in_kernel - spent[1]) / sum;
}

/* The ticks meet the call always or never, by when the loop happens to start. Its time must
 * neither swell, nor go to user code. */
static void test_loop_with_system_time(void)
{
    const int runs = 4;
    if (!has_perf_events())
        return;

    double error = 0;
    for (int i = 0; i < runs; i++)
        error += fabs(error_of_system_share()) / runs;
    assert_near(error, 0, SHARE_SLACK);
}

static void test_short_threads_without_perf_events(void)
{
    double spent[STAGE_COUNT];
    double sum = record_stages("deny_perf vmon -o run rhythms short-threads", spent);
    g_autoptr(Report) report = report_of("run");
    assert_near(report_total(report, "run_stages") / sum, 1, 0.15);
}

/* A busy machine breaks the step, and the shares are then right. */
static void test_rhythm_without_perf_events_is_never_silent(void)
{
    double spent[STAGE_COUNT];
    double sum = record_stages("deny_perf vmon -o run rhythms sleeps-at-50-hz", spent);
    g_autoptr(Report) report = report_of("run");
    if (report_find(report, "warnings", "kind", "in-step") != NULL ||
        report_find(report, "warnings", "kind", "unsampled-time") != NULL)
        return;

    for (int i = 0; i < STAGE_COUNT; i++)
        g_assert_cmpfloat(report_total(report, stage_names[i]) / sum, <, 0.85);
}

static void test_rarer_samples_keep_their_shares(void)
{
    double spent[STAGE_COUNT];
    double sum = record_stages("vmon -o run rhythms faults-late", spent);
    g_autoptr(Report) report = report_of("run");

    assert_near(report_sampled_seconds(report) / report_program_seconds(report), 1, 0.02);
    assert_near(report_total(report, "count_turns") / sum, spent[0] / sum, 1.5 * SHARE_SLACK);
    assert_near(report_total(report, "touch_fresh_pages") / sum, spent[1] / sum, 1.5 * SHARE_SLACK);
}

static void test_chosen_stretch_gets_the_full_rate(void)
{
    write_file("late.c", "#include \"work.h\"\n"
                         "#include <dlfcn.h>\n"
                         "int main(void) {\n"
                         "    WORK_FOR(2.5);\n"
                         "    ((void (*)(void))dlsym(RTLD_DEFAULT, \"vmon_begin\"))();\n"
                         "    WORK_FOR(0.8);\n"
                         "}\n");
    if (!has_perf_events())
        return;

    /* 200 samples give 7 points, and half as many 10. */
    g_autofree char *points =
        shell_output("gcc -D_GNU_SOURCE -O2 -I" PROGRAMS " late.c -ldl && vmon -o run ./a.out &&"
                     " cprof run | grep -oE '[0-9.]+ percentage points'");
    g_assert_cmpfloat(g_ascii_strtod(points, NULL), <, 9);
}

static void test_no_wait_is_interrupted(void)
{
    shell_ok("vmon -o run --rate 5000 rhythms polls");
}

static void test_constructors(void)
{
    write_file("first.c", "#include \"work.h\"\n"
                          "__attribute__((constructor)) void set_up(void) { WORK_FOR(0.3); }\n");
    write_file("main.c", "int main(void) { return 0; }\n");
    shell_ok("gcc -g -O2 -shared -fPIC -I" PROGRAMS " first.c -o libfirst.so &&"
             " gcc main.c -Wl,--no-as-needed $PWD/libfirst.so");

    g_autoptr(Report) report = report_of_recording("./a.out");
    assert_near(report_total(report, "set_up"), work_seconds("set_up"), 0.05);
    g_assert_cmpfloat(report_total(report, "[truncated]"), ==, 0);
}

static void test_threads_of_a_deeply_bound_library(void)
{
    static const char *const bindings[][2] = {
        {"-Wl,-z,lazy", "RTLD_LAZY"},
        {"-Wl,-z,lazy", "RTLD_NOW"},
        {"-fno-plt -Wl,-z,now,-z,relro", "RTLD_LAZY"},
    };
    write_file("deep.c", "#include \"work.h\"\n"
                         "#include <pthread.h>\n"
                         "static void *in_thread(void *unused) { WORK_FOR(0.2); return NULL; }\n"
                         "__attribute__((constructor)) static void start(void) {\n"
                         "    pthread_t thread;\n"
                         "    pthread_create(&thread, NULL, in_thread, NULL);\n"
                         "    pthread_join(thread, NULL);\n"
                         "}\n");
    write_file("main.c", "#include <dlfcn.h>\n"
                         "int main(void) { return !dlopen(\"./deep.so\", MODE | RTLD_DEEPBIND); }");

    for (gsize i = 0; i < G_N_ELEMENTS(bindings); i++) {
        shell_ok("gcc -g -O2 -shared -fPIC -pthread %s -I" PROGRAMS " deep.c -o deep.so &&"
                 " gcc -D_GNU_SOURCE -DMODE=%s main.c -ldl",
                 bindings[i][0], bindings[i][1]);
        g_autoptr(Report) report = report_of_recording("./a.out");
        assert_near(report_total(report, "in_thread"), work_seconds("in_thread"), 0.05);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/coverage/sleeping-loop", test_loop_that_sleeps);
    test_add("/coverage/spinning-loop", test_loop_that_spins);
    test_add("/coverage/mixed-threads", test_short_threads_among_brief_ones);
    test_add("/coverage/lasting-thread", test_lasting_thread_after_brief_ones);
    test_add("/coverage/system-time", test_loop_with_system_time);
    test_add("/coverage/short-threads", test_threads_of_a_millisecond);
    test_add("/coverage/short-threads-without-perf", test_short_threads_without_perf_events);
    test_add("/coverage/rhythm-without-perf", test_rhythm_without_perf_events_is_never_silent);
    test_add("/coverage/rarer-samples", test_rarer_samples_keep_their_shares);
    test_add("/coverage/chosen-stretch", test_chosen_stretch_gets_the_full_rate);
    test_add("/coverage/no-interruption", test_no_wait_is_interrupted);
    test_add("/coverage/constructors", test_constructors);
    test_add("/coverage/deep-binding", test_threads_of_a_deeply_bound_library);
    return g_test_run();
}
