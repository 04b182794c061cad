/* A file of a known kind that was saved in a form that cannot be read is refused with the cause. */

#include "support/json_report.h"

static void test_causes(void)
{
    static const WrongCall calls[] = {
        {"bare", 1, "procmon file that has lost its '#' lines"},
        {"bare.csv", 1, "procmon file that has lost its '#' lines"},
        {"packed", 1, "compressed; unpack it"},
        {"sheet", 1, "a spreadsheet"},
        {"commas", 1, "commas in their weights"},
        {"letter", 1, "neither a program nor"},
    };
    shell_ok("grep -v '^#' \"$VPROF_SOURCE\"/tests/data/version-1/procmon_* > bare &&"
             " tr '\\t' , < bare > bare.csv && gzip < bare > packed");
    write_file("sheet", "PK\003\004and so on");
    write_file("commas", "main;a 0,5\nmain;b 1,5\n");
    write_file("letter", "Dear colleague; the run took long.\n");
    assert_wrong_calls("cprof", calls, G_N_ELEMENTS(calls));
}

static void test_encodings_of_every_text_format(void)
{
    static const char *const files[] = {"data/version-1/procmon_*", "fuzz/seeds/folded.txt",
                                        "fuzz/seeds/perf-script.txt", "fuzz/seeds/picl-old.trf",
                                        "fuzz/seeds/own.sddf"};
    static const WrongCall calls[] = {{"marked", 1, "is in UTF-16"},
                                      {"unmarked", 1, "is in UTF-16"}};

    for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
        shell_ok(
            "cat \"$VPROF_SOURCE\"/tests/%s > file && cprof --format json file > expected &&"
            " iconv -f UTF-8 -t UTF-16 file > marked &&"
            " iconv -f UTF-8 -t UTF-16BE file > unmarked &&"
            " sed -i '1s/^/\\xef\\xbb\\xbf/' file && cprof --format json file | cmp - expected",
            files[i]);
        assert_wrong_calls("cprof", calls, G_N_ELEMENTS(calls));
    }
}

/* It is a copy of a process that the run already has. */
static void test_table_in_a_run_folder_is_passed_over(void)
{
    shell_ok("mkdir run && cp \"$VPROF_SOURCE\"/tests/data/version-1/procmon_* run &&"
             " grep -v '^#' run/procmon_* > run/table.tsv");
    g_autoptr(Report) report = report_of("run");
    g_assert_cmpuint(report_count(report, "processes"), ==, 1);
    report_assert_no_warnings(report);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/refusals/causes", test_causes);
    test_add("/refusals/encodings", test_encodings_of_every_text_format);
    test_add("/refusals/table-in-run-folder", test_table_in_a_run_folder_is_passed_over);
    return g_test_run();
}
