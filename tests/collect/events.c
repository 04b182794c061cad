/* Samples on the kernel's events and on PAPI's, and at rates above the kernel's tick. */

#include "support/compile.h"
#include "support/features.h"
#include "support/json_report.h"
#include "support/machine.h"

#define BUILD_EVENTS "gcc -g -O2 -D_GNU_SOURCE " PROGRAMS "events.c -o events"
#define WITH_PAPI " -Wl,--no-as-needed -lpapi -lsde"
#define AUTOMATIC " " COLLECTOR_FOLDER "/vmonauto_gcc.o" LINK_COLLECTOR

static double event_value(Report *report, guint index, const char *key)
{
    return row_number(report_row(report, "events", index), key);
}

static void check_faults(const char *event)
{
    if (!machine_can_sample(event))
        return;

    shell_ok(BUILD_EVENTS WITH_PAPI);
    g_autofree char *counted =
        shell_output("vmon -o run --event %s --threshold 50 ./events faults", event);
    g_autoptr(Report) report = report_of("run");

    g_assert_cmpuint(report_count_processor_events(report), ==, 1);
    g_assert_cmpstr(row_text(report_row(report, "events", 0), "unit"), ==, "events");
    assert_near(event_value(report, 0, "total") / g_ascii_strtod(counted, NULL), 1, 0.05);
    assert_near(report_self(report, "touch"), 60000, 600);
    assert_near(report_total(report, "faults"), 30000, 600);
    report_assert_no_warnings(report);
}

static void test_page_faults(void)
{
    check_faults("page-faults");
}

/* Two threads overflow here, where PAPI knows the processor. */
static void test_page_faults_through_papi(void)
{
    check_faults("perf::PAGE-FAULTS");
}

static void test_hardware_counter(void)
{
    if (!machine_can_sample("PAPI_TOT_INS"))
        return;

    g_autoptr(Report) report =
        report_of_recording("--event PAPI_TOT_INS --threshold 10000000 shares 1");
    assert_near(report_self(report, "heavy") / event_value(report, 0, "total"), 0.75, 0.1);
}

static void assert_steps(const char *inputs)
{
    g_autoptr(Report) report = report_of(inputs);
    g_assert_cmpstr(row_text(report_row(report, "events", 0), "name"), ==, "sde:::SOLVER::STEPS");
    assert_near(report_total(report, "count_often"), 90000, 1500);
    assert_near(report_total(report, "count_seldom"), 30000, 1500);
}

/* A counter of the program's own takes PAPI_overflow through its paces on any machine. */
static void test_papi_overflow(void)
{
    if (!build_has("papi"))
        return;

    shell_ok(BUILD_EVENTS WITH_PAPI
             " && vmon -o run --event sde:::SOLVER::STEPS@100 ./events steps");
    assert_steps("run");

    shell_ok(BUILD_EVENTS AUTOMATIC WITH_PAPI);
    shell_ok("VMON=sde:::SOLVER::STEPS VMON_FREQ=100 ./events steps");
    assert_steps("vmon.out");
}

static void test_polled_event(void)
{
    if (!build_has("papi"))
        return;

    shell_ok(BUILD_EVENTS WITH_PAPI);
    shell_ok("VMON_POLL=1 vmon -o run --event sde:::SOLVER::STEPS@2 ./events phases");
    g_autofree char *summary = shell_output("cprof run");
    assert_contains(summary, "was read at each tick");
    g_assert_null(strstr(summary, "slows the program"));

    g_autoptr(Report) report = report_of("run");
    g_assert_cmpuint(report_count_processor_events(report), ==, 1);
    g_assert_cmpfloat(event_value(report, 0, "total"), ==, 120000);
    assert_near(report_total(report, "dense_phase"), 90000, 15000);
    assert_near(report_total(report, "sparse_phase"), 30000, 15000);
}

static void test_static_program_with_and_without_papi(void)
{
    if (!build_has("papi"))
        return;

    shell_ok("gcc -g -O2 -static " PROGRAMS "shares.c" AUTOMATIC);
    g_autofree char *without = shell_output("VMON=PAPI_NO_SUCH ./a.out 0.01 2>&1");
    assert_contains(without, "link it with: -lvmon -lpapi\n");

    shell_ok("gcc -g -O2 -static " PROGRAMS "shares.c" AUTOMATIC " -lpapi");
    g_autofree char *with = shell_output("VMON=sde:::NO::SUCH ./a.out 0.01 2>&1");
    assert_contains(with, "neither the kernel nor PAPI has an event of that name");
}

/* It is libpfm that knows this event. */
static void test_papi_event_in_a_static_program(void)
{
    static const char *const endings[] = {"-lpapi", "-lpapi -Wl,--gc-sections",
                                          "-lpapi -fuse-ld=gold", "-u PAPI_overflow -lpapi -lpfm"};
    if (!machine_can_sample("perf::PAGE-FAULTS"))
        return;

    for (gsize i = 0; i < G_N_ELEMENTS(endings); i++) {
        shell_ok(BUILD_EVENTS " -static" AUTOMATIC " %s -lsde", endings[i]);
        shell_ok("VMON=perf::PAGE-FAULTS VMON_FREQ=50 ./events faults");
        g_autoptr(Report) report = report_of("vmon.out");
        assert_near(report_self(report, "touch"), 60000, 600);
    }
}

static void test_events_side_by_side(void)
{
    if (!machine_can_sample("page-faults"))
        return;

    shell_ok(BUILD_EVENTS WITH_PAPI " && vmon -o run --event 'prof, Page_Faults' ./events faults");
    g_autoptr(Report) time = report_of("run");
    g_autoptr(Report) faults = report_of("--event page-faults run");
    assert_near(report_self(time, "compute"), 0.3, 0.05);
    g_assert_cmpfloat(report_self(faults, "compute"), ==, 0);

    g_autofree char *row = shell_output(
        "cprof --format csv run | awk -F, 'NR == 1 {print $(NF - 1), $NF}"
        " $1 == \"touch\" {printf \"%%.0f %%.2f\", $(NF - 1) / 10000, $NF * $2 / $(NF - 1)}'");
    g_assert_cmpstr(row, ==, "page-faults page-faults/PROF\n6 1.00");
}

static void test_events_outlive_fork_and_closed_descriptors(void)
{
    if (!machine_can_sample("page-faults"))
        return;

    shell_ok(BUILD_EVENTS WITH_PAPI);
    g_autoptr(Report) report = report_of_recording("--event page-faults ./events child");
    assert_near(report_self(report, "touch"), 30000, 600);
}

static void test_exact_counts(void)
{
    if (!build_has("papi") || !machine_can_sample("page-faults") || !machine_has_breakpoints())
        return;

    shell_ok(BUILD_EVENTS WITH_PAPI);
    shell_ok("vmon -o run --trigger touch --count page-faults ./events faults");
    shell_ok("vmon -o papi --trigger count_often --count sde:::SOLVER::STEPS ./events steps");

    g_autofree char *faults =
        shell_output("cprof --view regions --format csv run | tail -1 | cut -d, -f5");
    assert_near(g_ascii_strtod(faults, NULL), 60000, 100);
    g_autofree char *steps =
        shell_output("cprof --view regions --format csv papi | tail -1 | cut -d, -f5");
    g_assert_cmpstr(steps, ==, "90000\n");
}

static void test_threshold_advice(void)
{
    if (!machine_can_sample("page-faults"))
        return;

    shell_ok(BUILD_EVENTS WITH_PAPI);
    g_autoptr(Outcome) few =
        shell("vmon -o run --event page-faults --threshold 20000 ./events faults");
    assert_contains(few->errors, "gave only 2 samples; try --threshold 10 ");
    g_autoptr(Outcome) many = shell("vmon -o run --event page-faults --threshold 1 ./events child");
    assert_contains(many->errors, "slows the program");
}

/* The first use of the clock faults in the vDSO's page, which the kernel gives up for a signal. */
static void test_sample_for_every_fault_does_not_hang(void)
{
    if (machine_can_sample("page-faults"))
        shell_ok("timeout 100 vmon -o run --event page-faults@1 shares 0.01");
}

static void test_counts_leave_the_program_its_descriptors(void)
{
    if (!machine_can_sample("page-faults"))
        return;

    write_file("threads.py", "import threading\n"
                             "barrier = threading.Barrier(41)\n"
                             "for _ in range(40): threading.Thread(target=barrier.wait).start()\n"
                             "files = [open('/dev/null') for _ in range(30)]\n"
                             "barrier.wait()\n");
    g_autoptr(Outcome) outcome = shell("ulimit -n 64; timeout 100 vmon -o run --count "
                                       "page-faults,minor-faults python3 threads.py");
    g_assert_cmpint(outcome->status, ==, 0);
    assert_contains(outcome->errors, "raise ulimit -n");
}

static void test_unavailable_event(void)
{
    g_autoptr(Outcome) refused = shell("vmon -o run --event PAPI_NO_SUCH touch started");
    g_assert_cmpint(refused->status, ==, 1);
    assert_contains(refused->errors, "PAPI_NO_SUCH cannot be sampled: ");
    shell_ok("test ! -e started -a ! -e run");

    g_autoptr(Outcome) mistyped = shell("vmon -o run --event page-fault true");
    assert_contains(mistyped->errors,
                    build_has("papi") ? "an event of that name" : "not a kernel event");

    g_autoptr(Outcome) denied = shell("VMON=page-faults deny_perf vmon -o run true");
    assert_contains(denied->errors, "perf_event_paranoid");

    shell_ok("gcc -g -O2 " PROGRAMS "shares.c" AUTOMATIC);
    g_autoptr(Outcome) linked = shell("VMON=PAPI_NO_SUCH ./a.out 0.2");
    assert_contains(linked->errors, "sampling CPU time instead");

    g_autoptr(Report) report = report_of("vmon.out");
    g_assert_cmpstr(row_text(report_row(report, "events", 0), "name"), ==, "PROF");
    assert_near(report_sampled_seconds(report), 0.2, 0.05);
    g_assert_nonnull(report_find(report, "warnings", "kind", "unavailable-event"));
}

static void test_listed_events_work(void)
{
    shell_ok("vmon --list-events > listed && grep -q '^  PROF ' listed");
    shell_ok("grep -v 'count only' listed | awk '/^  [^ ]+  / {print $1}' | sed -n 1,12p |"
             " xargs -I EVENT vmon --no-names -o run --event EVENT true");

    g_autofree char *denied = shell_output("deny_perf vmon --list-events");
    g_assert_null(strstr(denied, "page-faults"));
    assert_contains(denied, "the kernel denies it");
}

static void test_high_rates(void)
{
    if (!machine_can_sample("task-clock"))
        return;

    g_autoptr(Report) fast = report_of_recording("--rate 2000 shares 1");
    assert_near(report_sampled_seconds(fast), work_seconds_in_all(), 0.05);
    assert_near(event_value(fast, 0, "samples"), 2000 * work_seconds_in_all(), 100);
    assert_near(report_self(fast, "heavy"), work_seconds("heavy"), 0.05);

    g_autoptr(Report) writing =
        report_of_recording("--rate 2000 dd if=/dev/zero of=/dev/null bs=64k count=200000");
    assert_near(report_sampled_seconds(writing) / report_program_seconds(writing), 1, 0.15);
}

static void test_high_rate_without_perf_events(void)
{
    g_autoptr(Outcome) outcome = shell("deny_perf vmon -o run --rate 20000 shares 0.5");
    assert_contains(outcome->errors, "needs perf events");
    g_autoptr(Report) report = report_of("run");
    assert_near(report_sampled_seconds(report), 0.5, 0.05);
}

/* A walk of this stack takes longer than the period. */
static void test_deep_stack_at_the_highest_rate(void)
{
    shell_ok("timeout -s KILL 100 vmon -o run --rate 10000 unruly-traced survives-stack-overflows");

    g_autoptr(Report) report = report_of_recording("--rate 10000 shapes bottomless");
    assert_near(report_total(report, "first_work"), work_seconds("first_work"), 0.05);
}

/* Each ends before the perf event's first overflow. */
static void test_high_rate_sees_short_threads(void)
{
    g_autoptr(Report) report = report_of_recording("--rate 500 shapes short-threads");
    g_assert_cmpfloat(report_total(report, "run_short_thread"), >, 0.1);
}

static void test_undercounted_events_are_told(void)
{
    if (!machine_can_sample("page-faults"))
        return;

    shell_ok("gcc -shared -fPIC -D_GNU_SOURCE " PROGRAMS "strained_perf.c -o strained.so -ldl");
    shell_ok("LD_PRELOAD=$PWD/strained.so vmon -o run --event PROF,page-faults shares 0.1");
    g_autofree char *sampled = shell_output("cprof run 2>&1");
    assert_contains(sampled, "the kernel held back samples of page-faults");
    assert_contains(sampled, "page-faults had one of the processor's counters for only part");

    if (g_get_num_processors() < 2)
        return;
    shell_ok("LD_PRELOAD=$PWD/strained.so vmon -o counted --count page-faults shares 0.1");
    g_autoptr(Report) counted = report_of("counted");
    g_assert_nonnull(report_find(counted, "warnings", "kind", "undercounted-event"));
}

/* The programs find a catalogue by their place, as in a build folder. */
static void test_reasons_are_translated(void)
{
    write_file("test.po", "msgid \"a name is too long\"\nmsgstr \"TRANSLATED\"\n");
    shell_ok("mkdir -p src/apps/bin po/de/LC_MESSAGES locales &&"
             " cp $(which vmon cprof) src/apps/bin &&"
             " msgfmt test.po -o po/de/LC_MESSAGES/vprof.mo &&"
             " localedef -i de_DE -f UTF-8 locales/de_DE.UTF-8 &&"
             " VMON_DIR=run VMON_COUNT=$(printf %%0300d 0)"
             " LD_PRELOAD=" COLLECTOR_FOLDER "/libvmon.so shares 0.1");

    g_autoptr(Outcome) outcome =
        shell("export LANGUAGE= LOCPATH=$PWD/locales LC_ALL=de_DE.UTF-8;"
              " src/apps/bin/cprof run; src/apps/bin/vmon --event $(printf %%0300d 0) true");
    assert_contains(outcome->errors, "(TRANSLATED)");
    assert_contains(outcome->errors, "': TRANSLATED");
}

static void test_thinning_keeps_the_weights_right(void)
{
    shell_ok("vmon -o whole shares 2 && VMON_THINNING=60 vmon -o run shares 2");
    g_autoptr(Report) report = report_of("run");
    assert_near(report_sampled_seconds(report), 2, 0.1);
    assert_near(report_self(report, "heavy"), 1.5, 0.15);
    shell_ok("test $(stat -c %%s run/vmon.out) -lt $(($(stat -c %%s whole/vmon.out) - 600))");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/events/page-faults", test_page_faults);
    test_add("/events/page-faults-through-papi", test_page_faults_through_papi);
    test_add("/events/hardware", test_hardware_counter);
    test_add("/events/papi-overflow", test_papi_overflow);
    test_add("/events/polled", test_polled_event);
    test_add("/events/papi-static-link", test_static_program_with_and_without_papi);
    test_add("/events/papi-static", test_papi_event_in_a_static_program);
    test_add("/events/side-by-side", test_events_side_by_side);
    test_add("/events/fork", test_events_outlive_fork_and_closed_descriptors);
    test_add("/events/exact-counts", test_exact_counts);
    test_add("/events/threshold-advice", test_threshold_advice);
    test_add("/events/every-fault", test_sample_for_every_fault_does_not_hang);
    test_add("/events/descriptors", test_counts_leave_the_program_its_descriptors);
    test_add("/events/unavailable", test_unavailable_event);
    test_add("/events/list", test_listed_events_work);
    test_add("/events/high-rates", test_high_rates);
    test_add("/events/high-rate-denied", test_high_rate_without_perf_events);
    test_add("/events/thinning", test_thinning_keeps_the_weights_right);
    test_add("/events/high-rate-short-threads", test_high_rate_sees_short_threads);
    test_add("/events/undercounted", test_undercounted_events_are_told);
    test_add("/events/translated-reasons", test_reasons_are_translated);
    test_add("/events/deep-stack-at-high-rate", test_deep_stack_at_the_highest_rate);
    return g_test_run();
}
