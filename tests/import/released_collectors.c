/* A small run with the records of version 1.1, which every later VProf must open whole. */

#include "support/json_report.h"

static void test_version_1_1(void)
{
    g_autoptr(Report) report = report_of("\"$VPROF_SOURCE\"/tests/data/version-1.1");
    g_assert_cmpfloat(row_number(report_row(report, "processes", 0), "rank"), ==, 3);
    assert_near(report_total(report, "producto [OpenMP line 13]"), 0.372, 1e-9);
    assert_near(report_self(report, "[OpenMP idle]"), 0.016, 1e-9);

    JsonObject *row = report_find(report, "flow", "name", "row");
    g_assert_cmpfloat(row_number(row, "calls"), ==, 40);
    assert_near(row_number(row, "self"), 1.170958261, 1e-9);
    g_assert_cmpfloat(row_number(report_row(report, "blocks", 0), "growth_bytes"), ==, 348160);

    JsonObject *span = report_find(report, "regions", "kind", "trigger");
    JsonObject *count =
        json_array_get_object_element(json_object_get_array_member(span, "counts"), 1);
    g_assert_cmpfloat(row_number(span, "entries"), ==, 2);
    assert_near(row_number(count, "value"), 0.300416147, 1e-9);

    JsonObject *region = report_find(report, "regions", "kind", "openmp");
    g_assert_cmpstr(row_text(region, "name"), ==, "producto (solver.c:13)");
    assert_near(row_number(region, "seconds"), 0.923880021, 1e-9);

    g_assert_cmpuint(report_count(report, "warnings"), ==, 1);
    g_assert_nonnull(report_find(report, "warnings", "kind", "unavailable-event"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/released/version-1.1", test_version_1_1);
    return g_test_run();
}
