/* Under "ulimit -f" the program runs as it does alone, and our own writes fail with a message. */

#include "support/harness.h"

static void test_program_runs_under_any_limit(void)
{
    static const char *const starters[] = {"vmon -o run", "vmon -o run --io sh -c 'exec \"$@\"' sh",
                                           "env LD_PRELOAD=$VPROF_BUILD/src/collect/libvmon.so"};

    for (int kibibytes = 0; kibibytes <= 1; kibibytes++) {
        for (gsize i = 0; i < G_N_ELEMENTS(starters); i++) {
            g_autoptr(Outcome) outcome =
                shell("ulimit -f %d; %s shares 0.1", kibibytes, starters[i]);
            g_assert_cmpint(outcome->status, ==, 0);
            g_assert_cmpstr(outcome->output, !=, "");
            assert_contains(outcome->errors, "cannot");
            shell_ok("test -z \"$(find . -name 'vmon.names.*')\" && rm -rf ./*");
        }
    }
}

static void test_warnings_cannot_be_written_either(void)
{
    shell_ok("ulimit -f 0; vmon -o run true 2> errors");
    shell_ok("head -c 1024 /dev/zero > errors; ulimit -f 1; vmon -o run shares 0.1 2>> errors");
}

static void test_program_gets_its_own_signal_as_it_would_alone(void)
{
    g_autoptr(Outcome) killed = shell("ulimit -c 0 -f 1; vmon -o run head -c 2k /dev/zero > big");
    g_assert_cmpint(killed->status, ==, 128 + SIGXFSZ);

    g_autoptr(Outcome) ignoring =
        shell("trap '' XFSZ; ulimit -f 1; vmon -o run head -c 2k /dev/zero > big");
    g_assert_cmpint(ignoring->status, ==, 1);
}

static void test_our_files_are_whole_or_absent(void)
{
    static const WrongCall calls[] = {
        {"cprof --export report.svg run", 1, "report.svg: File too large"},
        {"cprof --store-names run", 1, "vmon.names: File too large"},
        {"cprof-merge -o job.vmon run", 1, "job.vmon: File too large"},
    };
    shell_ok("vmon -o run shares 0.1 && echo old > report.svg && cksum report.svg run/* > .before");
    assert_wrong_calls("ulimit -f 1;", calls, G_N_ELEMENTS(calls));
    shell_ok("cksum *.* run/* | cmp - .before");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/size-limit/program-runs", test_program_runs_under_any_limit);
    test_add("/size-limit/warnings", test_warnings_cannot_be_written_either);
    test_add("/size-limit/own-signal", test_program_gets_its_own_signal_as_it_would_alone);
    test_add("/size-limit/our-files", test_our_files_are_whole_or_absent);
    return g_test_run();
}
