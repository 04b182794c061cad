/* A program keeps all of its signals, however it handles them, and is sampled all the same. */

#include "support/compile.h"
#include "support/json_report.h"
#include "support/machine.h"

#define WORK_SECONDS 0.3

static void check_recording(const char *options, const char *scenario)
{
    g_autofree char *command = g_strjoin(" ", options, "own_signals", scenario, NULL);
    g_autoptr(Report) report = report_of_recording(command);
    g_assert_cmpfloat(report_total(report, "work"), >, WORK_SECONDS / 2);
    g_assert_cmpfloat(report_self(report, "count_signal"), <, WORK_SECONDS / 20);
}

static void assert_unharmed_and_sampled(const char *scenario)
{
    shell_ok("own_signals %s", scenario);
    check_recording("", scenario);
    check_recording(machine_all_collectors(), scenario);
}

static void test_mask_set_by_bare_system_call(void)
{
    assert_unharmed_and_sampled("preempts-a-thread");
}

static void test_no_handler_gets_a_tick(void)
{
    assert_unharmed_and_sampled("handles-every-signal");
}

static void test_handlers_reset_by_bare_system_call(void)
{
    assert_unharmed_and_sampled("resets-every-signal-bare");
}

static void test_libc_keeps_its_own_use_of_the_signal(void)
{
    assert_unharmed_and_sampled("changes-group-in-all-threads");
}

static void test_blocked_signals_do_not_fill_the_queue(void)
{
    shell_ok("vmon -o run --rate 10000 own_signals blocks-everything-bare");
}

static void test_program_lowers_the_limit_on_signals(void)
{
    assert_unharmed_and_sampled("leaves-no-room-for-signals");
    shell_ok("vmon -o all %s bash -c 'ulimit -i 0; for i in {1..200000}; do :; done'",
             machine_all_collectors());
}

static void test_waiting_signal_does_not_outlive_exec(void)
{
    shell_ok("vmon -o run own_signals execs-with-signals-waiting");
    shell_ok("vmon -o all %s own_signals execs-with-signals-waiting", machine_all_collectors());
}

static void test_thread_sanitizer_holds_no_sample_back(void)
{
    shell_ok("gcc -O2 -g -D_GNU_SOURCE -pthread -fsanitize=thread " PROGRAMS "own_signals.c");
    g_autoptr(Outcome) alone = shell("./a.out handles-every-signal");
    if (alone->status != 0) {
        g_test_skip("ThreadSanitizer does not work on this kernel");
        return;
    }

    g_autoptr(Report) report = report_of_recording("./a.out handles-every-signal");
    g_assert_cmpfloat(report_total(report, "work"), >, WORK_SECONDS / 2);
}

/* With cgo its threads are libc's. Without, it leaves libc out of everything. */
static void test_go(void)
{
    g_autofree char *compiler = g_find_program_in_path("go");
    if (compiler == NULL) {
        g_test_skip("Go is not installed");
        return;
    }

    shell_ok("export GOCACHE=$PWD/cache GOPATH=$PWD/path CC=gcc; cp " PROGRAMS "preempted.go . &&"
             " printf 'package main\\nimport \"C\"\\n' > libc.go &&"
             " CGO_ENABLED=1 go build -o with-cgo preempted.go libc.go &&"
             " CGO_ENABLED=0 go build -o without-cgo -buildmode=pie preempted.go");

    const char *const options[] = {"", machine_all_collectors()};
    for (gsize i = 0; i < G_N_ELEMENTS(options); i++) {
        g_autofree char *output =
            shell_output("for program in with-cgo without-cgo; do timeout -s KILL 60 vmon"
                         " --no-names -o run-$program %s ./$program || exit; done",
                         options[i]);
        g_assert_cmpstr(output, ==, "done\ndone\n");
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/signals/bare-mask", test_mask_set_by_bare_system_call);
    test_add("/signals/every-handler", test_no_handler_gets_a_tick);
    test_add("/signals/bare-reset", test_handlers_reset_by_bare_system_call);
    test_add("/signals/libc", test_libc_keeps_its_own_use_of_the_signal);
    test_add("/signals/queue", test_blocked_signals_do_not_fill_the_queue);
    test_add("/signals/lowered-limit", test_program_lowers_the_limit_on_signals);
    test_add("/signals/exec", test_waiting_signal_does_not_outlive_exec);
    test_add("/signals/thread-sanitizer", test_thread_sanitizer_holds_no_sample_back);
    test_add("/signals/go", test_go);
    return g_test_run();
}
