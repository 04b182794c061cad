/* A collector's signed values reach the profile exactly, however signals interrupt it. */

#include "support/harness.h"
#include "support/json_report.h"

#include <stdlib.h>

static void assert_values(const char *run, double alarms)
{
    g_autofree char *arguments = g_strconcat("--event borrowed ", run, NULL);
    g_autoptr(Report) report = report_of(arguments);
    JsonObject *metric = report_find(report, "events", "name", "borrowed");

    g_assert_cmpstr(row_text(report_row(report, "events", 0), "name"), ==, "PROF");
    g_assert_cmpstr(row_text(metric, "unit"), ==, "bytes");
    g_assert_cmpfloat(report_self(report, "change_loan"), ==, 3 * 20000 * (1000 - 900));
    g_assert_cmpfloat(report_self(report, "on_alarm"), ==, alarms);
    g_assert_cmpfloat(report_total(report, "borrow_and_repay"), ==, row_number(metric, "total"));
}

static void test_values_are_exact(void)
{
    g_autofree char *alarms = shell_output("mkdir run && VMON_DIR=run VMON_RATE=10000 borrower");
    assert_values("run", strtod(alarms, NULL));

    shell_ok("cprof-merge -o job.vmon run");
    assert_values("job.vmon", strtod(alarms, NULL));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/values/exact", test_values_are_exact);
    return g_test_run();
}
