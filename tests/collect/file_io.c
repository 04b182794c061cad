/* vmon --io counts every byte to the right file, in every language. */

#include "support/json_report.h"

#define PROGRAMS "\"$VPROF_SOURCE\"/tests/programs"

static JsonObject *assert_file(Report *report, const char *name, double read, double written)
{
    JsonObject *file = report_find(report, "files", "path", name);
    g_assert_nonnull(file);
    g_assert_cmpfloat(row_number(file, "bytes_read"), ==, read);
    g_assert_cmpfloat(row_number(file, "bytes_written"), ==, written);
    return file;
}

static void test_c(void)
{
    g_autoptr(Report) report = report_of_recording("--io traffic every-route");

    JsonObject *posix = assert_file(report, "/posix.dat", 200, 1534);
    g_assert_cmpstr(row_text(posix, "mode"), ==, "rw");
    g_assert_cmpfloat(row_number(posix, "largest_size"), ==, 5500);
    g_assert_cmpfloat(row_number(posix, "write_calls"), ==, 3);
    g_assert_cmpfloat(row_number(posix, "seconds"), >, 0);

    assert_file(report, "/stdio.txt", 60000, 60000);
    g_assert_cmpstr(row_text(assert_file(report, "/wide.txt", 0, 7), "mode"), ==, "a");
    assert_file(report, "/shared.dat", 0, 40000);
    g_assert_cmpfloat(row_number(assert_file(report, "/open.txt", 0, 12), "largest_size"), ==, 12);
    assert_file(report, "<stdout>", 0, 5);
    assert_file(report, "<stderr>", 0, 3);

    g_autofree char *largest =
        shell_output("cprof --view files --sort bytes_written --format csv run | sed -n 2p");
    assert_contains(largest, "/stdio.txt,");
}

static void test_cplusplus(void)
{
    shell_ok("g++ -O2 -o streams " PROGRAMS "/streams.cpp");
    g_autoptr(Report) report = report_of_recording("--io ./streams > printed.txt");
    assert_file(report, "/stream.txt", 160000, 160000);
    assert_file(report, "/printed.txt", 0, 6);
}

static void test_fortran(void)
{
    shell_ok("gfortran -O2 -o units " PROGRAMS "/units.f90");
    g_autoptr(Report) report = report_of_recording("--io ./units");
    assert_file(report, "/text.txt", 0, 60000);
    assert_file(report, "/numbers.dat", 80000, 80000);
}

static void test_shell_redirections_and_tools(void)
{
    g_autoptr(Report) report = report_of_recording(
        "--io bash -c 'echo one > a; echo three > b; seq 1000 >> b; cat b > c; wc -c < a'");
    assert_file(report, "/b", 3899, 3899);
    assert_file(report, "/c", 0, 3899);
}

static void test_what_is_unseen_is_a_remainder(void)
{
    shell_ok("vmon -o run --io traffic unseen");
    g_autofree char *written =
        shell_output("cprof --view files --format csv run | grep 'not attributed' | cut -d, -f5");
    g_assert_cmpstr(written, ==, "3000000\n");
}

static void test_samples_do_not_show_the_wrappers(void)
{
    g_autoptr(Report) report = report_of_recording("--io shapes system-calls");
    assert_near(report_total(report, "read"), work_seconds("system_calls"), 0.05);
}

static void test_without_the_option_the_view_names_it(void)
{
    g_autofree char *text = shell_output("vmon -o run true && cprof --view files run");
    assert_contains(text, "vmon --io");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/file-io/c", test_c);
    test_add("/file-io/c++", test_cplusplus);
    test_add("/file-io/fortran", test_fortran);
    test_add("/file-io/shell", test_shell_redirections_and_tools);
    test_add("/file-io/remainder", test_what_is_unseen_is_a_remainder);
    test_add("/file-io/samples", test_samples_do_not_show_the_wrappers);
    test_add("/file-io/not-asked-for", test_without_the_option_the_view_names_it);
    return g_test_run();
}
