/* The heap's owners, its view and its findings, on real programs. */

#include "features/heap/resident_parts.h"
#include "load/load.h"
#include "query/job_account.h"
#include "support/made_up.h"
#include "support/view_rows.h"

static Report *record(const char *scene)
{
    shell_ok("vmon -o run holder %s", scene);
    return report_of("--view heap run");
}

static JsonObject *finding_of(Report *report, const char *kind)
{
    return report_find(report, "findings", "kind", kind);
}

static void assert_no_finding(Report *report, const char *kind)
{
    if (finding_of(report, kind) != NULL)
        g_error("there is a finding: %s", row_text(finding_of(report, kind), "text"));
}

static void assert_finding_names(Report *report, const char *kind, const char *function)
{
    JsonObject *finding = finding_of(report, kind);
    g_assert_nonnull(finding);
    g_assert_cmpstr(row_text(finding, "function"), ==, function);
    assert_contains(row_text(finding, "text"), ", at holder.c:");
    g_assert_true(json_object_has_member(finding, "advice"));
}

static void test_a_leak_is_the_callers_of_xmalloc(void)
{
    g_autoptr(Report) report = record("leaking");
    assert_finding_names(report, "leak", "log_event");
    assert_finding_names(report, "memory-peak", "field");
    assert_no_finding(report, "allocation-churn");

    const char *text = row_text(finding_of(report, "leak"), "text");
    assert_contains(text, "holds 11.4 MiB at the end");
    g_assert_null(strstr(text, "assemble"));
    g_assert_null(strstr(text, "field"));

    g_autoptr(Report) whole = report_of("--event heap-leaked --show-runtime run");
    g_assert_cmpfloat(report_self(whole, "xmalloc"), ==, 60 * 200000);
}

static void test_a_leak_of_shared_mappings(void)
{
    g_autoptr(Report) report = record("leaking-shared");
    assert_finding_names(report, "leak", "shared_buffer");

    shell_ok("vmon --no-heap -o plain holder leaking-shared");
    g_autoptr(Report) plain = report_of("plain");
    g_assert_false(json_object_has_member(finding_of(plain, "leak"), "function"));
}

static void test_what_is_freed_later_is_no_leak(void)
{
    g_autoptr(Report) report = record("freeing-later");
    assert_no_finding(report, "leak");
    g_assert_cmpfloat(row_number(view_row(report, "routine", "field"), "leaked"), ==, 40 * MIB);
}

static void test_what_only_exit_frees_is_a_leak(void)
{
    g_autoptr(Report) report = record("freeing-at-exit");
    assert_finding_names(report, "leak", "log_event");
}

static void test_a_wrapper_by_any_name(void)
{
    g_autoptr(Report) report = record("wrapped");
    JsonObject *pressure = view_row(report, "routine", "pressure");

    g_assert_cmpfloat(row_number(pressure, "live"), ==, 30 * MIB);
    g_assert_cmpstr(row_text(pressure, "through"), ==, "grab");
    g_assert_cmpfloat(row_number(view_row(report, "routine", "velocity"), "live"), ==, 20 * MIB);
    assert_finding_names(report, "memory-peak", "pressure");

    g_autoptr(Report) routines = report_of("--event heap-peak run");
    g_assert_cmpfloat(report_self(routines, "pressure"), ==, 30 * MIB);
    g_assert_cmpfloat(report_self(routines, "grab"), ==, 0);

    g_autoptr(Report) whole = report_of("--event heap-peak --show-runtime run");
    g_assert_cmpfloat(report_self(whole, "grab"), ==, 50 * MIB);
}

static void test_churn(void)
{
    g_autoptr(Report) report = record("churning");
    assert_finding_names(report, "allocation-churn", "row");
    assert_contains(row_text(finding_of(report, "allocation-churn"), "text"), "of 1.95 KiB");
    assert_no_finding(report, "memory-peak");
}

static void test_an_unused_reservation_is_not_blamed(void)
{
    g_autoptr(Report) report = record("reserving");
    JsonObject *buffer = view_row(report, "routine", "unused_buffer");

    g_assert_cmpfloat(row_number(buffer, "live"), ==, 200 * MIB);
    g_assert_cmpfloat(row_number(buffer, "untouched"), ==, 200 * MIB);
    assert_finding_names(report, "memory-peak", "field");

    const char *text = row_text(finding_of(report, "memory-peak"), "text");
    assert_contains(text, "The largest owner is unused_buffer");
    assert_contains(text, "with 200 MiB, of which 0 B is in memory. Next is field");
}

/* As a BLAS does with its work space, on a line that also makes a temporary. */
static void test_a_reservation_beside_a_temporary(void)
{
    write_file("reserve.c", "#include <stdlib.h>\n"
                            "#include <string.h>\n"
                            "#include <unistd.h>\n"
                            "void *volatile blocks[2];\n"
                            "volatile int count = 2;\n"
                            "int main(void) {\n"
                            "    for (int i = 0; i < count; i++)\n"
                            "        blocks[i] = malloc(i == 0 ? 40 << 20 : 200 << 20),\n"
                            "        memset(blocks[0], 1, i == 0 ? 40 << 20 : 0);\n"
                            "    free(blocks[0]);\n"
                            "    usleep(400000);\n"
                            "}\n");
    shell_ok("gcc -O1 -g reserve.c && env -u MALLOC_PERTURB_ vmon -o run ./a.out");

    g_autoptr(Report) report = report_of("--view heap run");
    JsonObject *owner = view_row(report, "routine", "main");
    g_assert_cmpfloat(row_number(owner, "live"), ==, 240 * MIB);
    g_assert_cmpfloat(row_number(owner, "untouched"), >, 195 * MIB);
}

static Profile *load_run(void)
{
    g_autoptr(GError) error = NULL;
    Profile *profile = load_profile((const char *[]){"run", NULL}, NULL, &error);
    g_assert_no_error(error);
    return profile;
}

static ResidentParts parts_near_the_end(const char *scene)
{
    shell_ok("rm -rf run; vmon -o run holder %s", scene);
    g_autoptr(Profile) profile = load_run();
    g_autoptr(Query) query = query_new_of_whole(profile);
    ResidentParts parts = resident_parts_at(query_owners(query), profile->duration - 0.01);

    const double *bytes = parts.bytes;
    assert_near(bytes[PART_LIVE] - bytes[PART_UNTOUCHED] - bytes[PART_SWAPPED] + bytes[PART_KEPT] +
                    bytes[PART_STACK] + bytes[PART_FILES] + bytes[PART_SHARED] + bytes[PART_OTHER] -
                    bytes[PART_REPEATED],
                bytes[PART_RESIDENT], 1);
    return parts;
}

static void test_the_gap_to_resident_memory(void)
{
    ResidentParts reserving = parts_near_the_end("reserving");
    assert_near(reserving.bytes[PART_UNTOUCHED] / MIB, 200, 1);
    assert_near(reserving.bytes[PART_KEPT] / MIB, 0, 1);

    ResidentParts in_vain = parts_near_the_end("freeing-in-vain");
    assert_near(in_vain.bytes[PART_KEPT] / MIB, 38, 5);
    assert_near(in_vain.bytes[PART_UNTOUCHED] / MIB, 0, 1);
}

/* Four processes have the same 80 MiB. */
static void test_shared_pages_are_resident_once(void)
{
    shell_ok("vmon -o run holder sharing");
    g_autoptr(Profile) profile = load_run();
    g_autoptr(Query) query = query_new_of_whole(profile);
    ResidentParts parts = resident_parts_at(query_owners(query), resident_peak_time(query, 0));

    assert_near(parts.bytes[PART_RESIDENT] / MIB, 85, 17);
    assert_near(parts.bytes[PART_RESIDENT] / query_job(query)->peak_bytes, 1, 0.1);

    /* Just before the forks, nothing is shared yet. */
    double first_fork = profile_process(profile, 1)->start;
    ResidentParts alone = resident_parts_at(query_owners(query), first_fork - 0.001);
    g_assert_cmpfloat(alone.bytes[PART_REPEATED], ==, 0);
}

static void test_owners_at_a_moment(void)
{
    shell_ok("vmon -o run holder freeing-in-vain");
    g_autoptr(Profile) profile = load_run();
    g_autofree char *late = g_strdup_printf("--view heap --at %d.%03d run", (int)profile->duration,
                                            (int)(profile->duration * 1000) % 1000);
    g_autoptr(Report) at_peak = report_of("--view heap run");
    g_autoptr(Report) at_end = report_of(late);

    assert_near(row_number(view_row(at_peak, "routine", "tile"), "live"), 40e6, 4e6);
    JsonObject *row = report_find(report_row(at_end, "tables", 0), "rows", "routine", "tile");
    g_assert_cmpfloat(row != NULL ? row_number(row, "live") : 0, <=, MIB);

    static const WrongCall calls[] = {{"--view heap --at soon run", 2, "seconds since the run"},
                                      {"--view heap --at -1 run", 2, "seconds since the run"}};
    assert_wrong_calls("cprof", calls, G_N_ELEMENTS(calls));
}

static void test_two_runs_are_compared(void)
{
    shell_ok("vmon -o before holder result && vmon -o after holder brief-peak");
    g_autoptr(Report) report = report_of("--event heap-leaked --baseline before after");

    /* The first row is the whole run. */
    JsonObject *largest = report_row(report, "changes", 1);
    g_assert_cmpstr(row_text(largest, "name"), ==, "table");
    g_assert_cmpfloat(row_number(largest, "before"), ==, 0);
    g_assert_cmpfloat(row_number(largest, "after"), ==, 10 * MIB);
    g_assert_cmpstr(row_text(largest, "verdict"), ==, "larger");

    g_autofree char *page =
        shell_output("cprof --event heap-leaked --baseline before --view compare --export page.pdf"
                     " after > /dev/null && pdftotext page.pdf - | sed -n '/^Routines/,$p'");
    assert_contains(page, "red is larger");
    g_assert_null(strstr(page, "faster"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/heap/xmalloc", test_a_leak_is_the_callers_of_xmalloc);
    test_add("/heap/shared-leak", test_a_leak_of_shared_mappings);
    test_add("/heap/freed-later", test_what_is_freed_later_is_no_leak);
    test_add("/heap/freed-at-exit", test_what_only_exit_frees_is_a_leak);
    test_add("/heap/wrapper", test_a_wrapper_by_any_name);
    test_add("/heap/churn", test_churn);
    test_add("/heap/reservation", test_an_unused_reservation_is_not_blamed);
    test_add("/heap/reservation-and-temporary", test_a_reservation_beside_a_temporary);
    test_add("/heap/gap", test_the_gap_to_resident_memory);
    test_add("/heap/shared-pages", test_shared_pages_are_resident_once);
    test_add("/heap/moment", test_owners_at_a_moment);
    test_add("/heap/comparison", test_two_runs_are_compared);
    return g_test_run();
}
