/* gmon.out gives what gprof makes of it. */

#include "support/json_report.h"

static double calls_of(Report *report, const char *function)
{
    return row_number(report_find(report, "flow", "name", function), "calls");
}

static double by_gprof(const char *function, int column)
{
    g_autofree char *text =
        shell_output("gprof -b -p program | awk '$NF == \"%s\" {print $%d}'", function, column);
    g_assert_cmpstr(text, !=, "");
    return g_ascii_strtod(text, NULL);
}

static void check_program(const char *flags)
{
    enum {
        SELF_SECONDS = 3,
        CALLS = 4
    };
    shell_ok("gcc -pg %s -o program \"$VPROF_SOURCE\"/tests/programs/gprof.c && ./program", flags);
    g_autoptr(Report) report = report_of("program");

    assert_near(calls_of(report, "leaf"), 200, 0);
    assert_near(calls_of(report, "ping"), 151, 0);
    assert_near(calls_of(report, "pong"), by_gprof("pong", CALLS), 0);

    /* gprof shares out a bin that straddles two routines. */
    double leaf = report_total(report, "leaf");
    assert_near(report_self(report, "leaf"), by_gprof("leaf", SELF_SECONDS), 0.021);
    g_assert_cmpfloat(leaf, >, 0.1);
    assert_near(report_total(report, "direct"), leaf / 4, 0.021);
    assert_near(report_total(report, "ping"), 3 * leaf / 4, 0.021);
    assert_near(report_total(report, "main"), report_sampled_seconds(report), 0.021);
    assert_near(row_number(report_find(report, "flow", "name", "leaf"), "total"), leaf, 1e-9);
}

static void test_position_independent(void)
{
    check_program("-O0 -g -pie");
    g_autofree char *text =
        shell_output("cprof program gmon.out 2>&1 && cprof --view flow program");
    g_assert_null(strstr(text, "warning"));
    assert_contains(text, "estimated from the numbers of calls");
    assert_contains(text, "gprof.c:7");
}

static void test_optimised_without_debug_information(void)
{
    check_program("-O1 -no-pie");
}

/* One bin with 7 hits at 0x1004, at 100 Hz, and 9 calls from 0x1000 to there. */
static void test_big_endian_with_narrow_addresses(void)
{
    static const WrongCall calls[] = {
        {"cut", 0, "cut off"},
        {"damaged", 0, "damaged at byte 70"},
        {"newer", 1, "version 2"},
    };
    shell_ok("printf "
             "'gmon\\0\\0\\0\\1%%12s\\0\\0\\0\\20\\0\\0\\0\\20\\10\\0\\0\\0\\2\\0\\0\\0\\144%%-15ss"
             "\\0\\0\\0\\7\\1\\0\\0\\20\\0\\0\\0\\20\\4\\0\\0\\0\\11' '' seconds > gmon.out &&"
             " head -c -1 gmon.out > cut && (cat gmon.out; echo more) > damaged &&"
             " printf 'gmon\\2\\0\\0\\0%%20s' '' > newer");
    g_autoptr(Report) report = report_of("gmon.out");

    assert_near(report_self(report, "[program]+0x1004"), 0.07, 1e-9);
    assert_near(calls_of(report, "0x1004"), 9, 0);
    assert_wrong_calls("cprof", calls, G_N_ELEMENTS(calls));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/gmon/position-independent", test_position_independent);
    test_add("/gmon/optimised", test_optimised_without_debug_information);
    test_add("/gmon/big-endian", test_big_endian_with_narrow_addresses);
    return g_test_run();
}
