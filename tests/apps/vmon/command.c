/* vmon as a user meets it: its command line, folders, signals and ranks. */

#include "support/json_report.h"
#include "support/mpi.h"

#include <unistd.h>

static void test_streams_and_status_are_the_programs(void)
{
    g_autoptr(Outcome) outcome = shell("echo hello | vmon -o 'my run' -- sh -c 'cat; exit 42'");
    g_assert_cmpint(outcome->status, ==, 42);
    g_assert_cmpstr(outcome->output, ==, "hello\n");
    g_assert_cmpuint(count_lines(outcome->errors), ==, 1);
    assert_contains(outcome->errors, "vprof 'my run'");
}

static void test_options_after_the_program_are_its_own(void)
{
    g_autofree char *output = shell_output("vmon -o run printf '%%s ' -o --rate -- --help");
    g_assert_cmpstr(output, ==, "-o --rate -- --help ");
}

static void test_signals_reach_the_program(void)
{
    g_autofree char *output =
        shell_output("vmon -o run bash -c 'trap \"echo caught; exit 3\" TERM; touch ready;"
                     " for i in {1..400}; do sleep 0.05; done' &"
                     " until [ -e ready ]; do sleep 0.02; done; kill -TERM $!; wait $!; echo $?");
    g_assert_cmpstr(output, ==, "caught\n3\n");
}

static void test_a_signal_to_the_group_arrives_once(void)
{
    shell_ok("setsid --wait vmon -o run awkward counts-group-signals");
}

static void test_wrong_calls(void)
{
    static const WrongCall cases[] = {
        {"", 2, "name the program"},
        {"--rate fast true", 2, "'fast'"},
        {"--rate 0 true", 2, "from 1 to"},
        {"--nonsense true", 2, "--nonsense"},
        {"-o run no-such-program", 127, "no-such-program"},
        {"-o run ./data", 126, "Permission denied"},
    };

    write_file("data", "");
    assert_wrong_calls("vmon", cases, G_N_ELEMENTS(cases));
    g_assert_false(g_file_test("run", G_FILE_TEST_EXISTS));
}

static void test_default_folders_are_new(void)
{
    g_autofree char *files = shell_output("vmon true && vmon true && ls vmon-true-*/vmon.out");
    g_assert_cmpuint(count_lines(files), ==, 2);
}

static void test_earlier_run_is_kept_apart(void)
{
    shell_ok("vmon -o run shares 0.01 && echo mine > run/notes.txt");
    g_autoptr(Outcome) second = shell("vmon -o run shares 0.02");
    assert_contains(second->errors, "run/earlier-1");

    g_autoptr(Report) earlier = report_of("run/earlier-1");
    g_autoptr(Report) later = report_of("run");
    g_assert_cmpuint(report_count(later, "processes"), ==, 1);
    g_assert_cmpstr(row_text(report_row(earlier, "processes", 0), "command"), ==, "shares 0.01");
    g_assert_cmpstr(row_text(report_row(later, "processes", 0), "command"), ==, "shares 0.02");
    g_assert_true(g_file_test("run/notes.txt", G_FILE_TEST_EXISTS));

    g_autoptr(Report) both = report_of("run run/earlier-1");
    g_assert_nonnull(report_find(both, "warnings", "kind", "mixed-runs"));
}

static void test_program_runs_without_its_folder(void)
{
    write_file("file", "");
    g_autoptr(Outcome) outcome = shell("vmon -o file/run shares 0.01");
    g_assert_cmpint(outcome->status, ==, 0);
    g_assert_cmpstr(outcome->output, ==, "done\n");
    g_assert_cmpuint(count_lines(outcome->errors), ==, 1);
    assert_contains(outcome->errors, "file/run");
}

static void test_static_program_is_explained(void)
{
    g_autoptr(Outcome) outcome =
        shell("gcc -static -o fixed \"$VPROF_SOURCE/tests/programs/shares.c\" &&"
              " vmon -o run ./fixed 0.01");
    g_assert_cmpstr(outcome->output, ==, "done\n");
    assert_contains(outcome->errors, "without -static");

    g_autoptr(Report) as_child = report_of_recording("sh -c './fixed 0.4; :'");
    g_assert_nonnull(report_find(as_child, "warnings", "kind", "missing-children"));
}

static void test_setuid_program_is_explained(void)
{
    g_autoptr(Outcome) made =
        shell("cp \"$(which shares)\" . && chown 65534 shares && chmod u+s shares");
    if (made->status != 0) {
        g_test_skip("only root can give a file away");
        return;
    }

    g_autoptr(Outcome) outcome = shell("vmon -o run ./shares 0.01");
    g_assert_cmpint(outcome->status, ==, 0);
    g_assert_cmpstr(outcome->output, ==, "done\n");
    assert_contains(outcome->errors, "is setuid or setgid");
}

/* Neither a function in the program nor vmon's own variable can be relied on to allow a preload. */
static void test_sanitized_program_under_a_script(void)
{
    write_file("checked.c", "#include <stdio.h>\n#include <stdlib.h>\n"
                            "const char *__asan_default_options(void) { return \"\"; }\n"
                            "int main(void) { puts(getenv(\"ASAN_OPTIONS\")); }\n");
    write_file("script", "ASAN_OPTIONS=detect_leaks=0 ./checked\n"
                         "export ASAN_OPTIONS=detect_leaks=0\n"
                         "python3 -c 'import os; os.posix_spawn(\"checked\", [\"c\"], os.environ);"
                         " os.wait()'\n"
                         "unset ASAN_OPTIONS; exec ./checked\n");
    g_autofree char *output = shell_output(
        "gcc -fsanitize=address checked.c -o checked && vmon --no-names -o run sh script");
    g_assert_cmpstr(output, ==,
                    "detect_leaks=0:verify_asan_link_order=0\n"
                    "detect_leaks=0:verify_asan_link_order=0\n"
                    "verify_asan_link_order=0\n");
}

static void assert_has_four_ranks(const char *folder, guint process_count)
{
    shell_ok("ls %s/vmon.out.{0,1,2,3}", folder);
    g_autoptr(Report) all = report_of(folder);
    g_assert_cmpuint(report_count(all, "processes"), ==, process_count);
    g_assert_null(report_find(all, "warnings", "kind", "mixed-runs"));

    g_autofree char *arguments = g_strdup_printf("--rank 1,3 %s", folder);
    g_autoptr(Report) two = report_of(arguments);
    g_assert_cmpuint(report_count(two, "processes"), ==, 2);
    assert_near(report_sampled_seconds(two), 0.4, 0.15);
}

static void test_under_a_launcher(void)
{
    shell_ok(MPIRUN " vmon -o run shares 0.01");
    g_autoptr(Outcome) again = shell(MPIRUN " vmon -o run shares 0.2");

    /* The rank that ends last has a line of its own, unless it is the one that speaks. */
    guint stored_lines = strstr(again->errors, "stored with the run") != NULL;
    g_assert_cmpuint(count_lines(again->errors), ==, 2 + stored_lines);
    assert_has_four_ranks("run", 4);
    shell_ok("ls run/earlier-1/vmon.out.{0,1,2,3}");

    shell_ok(MPIRUN " vmon shares 0.2");
    assert_has_four_ranks("vmon-job-*", 4);
}

static void test_around_a_launcher(void)
{
    shell_ok("vmon -o run " MPIRUN " shares 0.2");
    assert_has_four_ranks("run", 5);
}

static void test_installed_copy_works_without_privileges(void)
{
    shell_ok(
        "meson install -C \"$VPROF_BUILD\" --no-rebuild --quiet --destdir \"$PWD/stage\" &&"
        " mv \"stage$VPROF_PREFIX\" 'my tööls' && cp \"$(which shares)\" 'my prog' && chmod 777 .");

    const char *as_user = getuid() == 0 ? "setpriv --reuid=65534 --regid=65534 --clear-groups" : "";
    shell_ok("%s env -i 'my tööls/bin/vmon' -o 'a run' './my prog' 0.4", as_user);
    g_autofree char *summary = shell_output("%s env -i 'my tööls/bin/cprof' 'a run'", as_user);
    assert_contains(summary, "heavy takes");
    assert_contains(summary, "shares.c:");
}

static void test_users_files_with_our_names_stay(void)
{
    shell_ok("for name in flow.data flow.data.csv vmon.out.notes procmon_notes.txt; do"
             " echo mine > $name; done");
    for (int run = 0; run < 2; run++)
        shell_ok("vmon -o . cat flow.data flow.data.csv vmon.out.notes procmon_notes.txt");
    shell_ok("test -e earlier-1/vmon.out -a ! -e earlier-2");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/vmon/streams-and-status", test_streams_and_status_are_the_programs);
    test_add("/vmon/programs-options", test_options_after_the_program_are_its_own);
    test_add("/vmon/signals", test_signals_reach_the_program);
    test_add("/vmon/group-signal", test_a_signal_to_the_group_arrives_once);
    test_add("/vmon/wrong-calls", test_wrong_calls);
    test_add("/vmon/default-folder", test_default_folders_are_new);
    test_add("/vmon/earlier-run", test_earlier_run_is_kept_apart);
    test_add("/vmon/unusable-folder", test_program_runs_without_its_folder);
    test_add("/vmon/static-program", test_static_program_is_explained);
    test_add("/vmon/sanitized-program", test_sanitized_program_under_a_script);
    test_add("/vmon/under-launcher", test_under_a_launcher);
    test_add("/vmon/around-launcher", test_around_a_launcher);
    test_add("/vmon/installed-unprivileged", test_installed_copy_works_without_privileges);
    test_add("/vmon/setuid-program", test_setuid_program_is_explained);
    test_add("/vmon/users-files", test_users_files_with_our_names_stay);
    return g_test_run();
}
