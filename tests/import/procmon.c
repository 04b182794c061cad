/* Procmon files, as written and as people save them again. */

#include "format/procmon_writer.h"
#include "import/procmon/procmon_reader.h"
#include "support/harness.h"

#define HEAD "# procmon version: 1\n# host: node\n# pid: 12\n# command: solver -n 3\n"
#define ROWS "time_s\trss_kib\tuser_s\n0.5\t1000\t0.25\n1.5\t3000\t1.25\n"
#define END "# exit status: 0\n"

static Profile *read_text(const char *text, GError **error)
{
    g_autoptr(Profile) profile = profile_new();
    Input input = {"file", text, strlen(text)};

    g_assert_true(procmon_format.recognises(&input));
    return procmon_format.read(&input, profile, error) ? g_steal_pointer(&profile) : NULL;
}

static void assert_reads_as_clean(const char *text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Profile) profile = read_text(text, &error);
    g_assert_no_error(error);

    const Process *process = profile_process(profile, 0);
    g_assert_cmpstr(process->command, ==, "solver -n 3");
    g_assert_cmpuint(process->key.pid, ==, 12);
    g_assert_cmpuint(process->readings->len, ==, 2);
    g_assert_cmpfloat(process_value_at(process, GAUGE_RESIDENT, 1), ==, 2000 * 1024);
    g_assert_cmpfloat(process->user_seconds, ==, 1.25);
    g_assert_true(process->is_complete);
    g_assert_cmpuint(profile->warnings->len, ==, 0);
}

static void test_other_separators_and_line_ends(void)
{
    static const char *const changes[][2] = {
        {"\t", "\t"},        {"\n", "\r\n"},       {"\n", "\r"},      {"\n", "\n\n"},
        {"\n", " \t\t\n"},   {"\t", ","},          {"\t", ";"},       {"\t", "   "},
        {"\t", " , "},       {"time_s", "TIME_S"}, {"# pid", "#PID"}, {"1000", "\"1000\""},
        {"3000", "3.0E+03"}, {".", ","},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autoptr(GString) text = g_string_new(HEAD ROWS END);
        g_string_replace(text, changes[i][0], changes[i][1], 0);
        assert_reads_as_clean(text->str);
    }
}

static void test_other_arrangements(void)
{
    assert_reads_as_clean("\xef\xbb\xbf" HEAD ROWS END);
    assert_reads_as_clean("Tuesday's run, with the new mesh\n\n" HEAD ROWS END);
    assert_reads_as_clean(HEAD ROWS "# exit status: 0");
    assert_reads_as_clean(HEAD
                          "time_s,rss_kib,user_s,note\n0.5,1000,0.25,\n1.5,3000,1.25,late\n" END);
    assert_reads_as_clean(HEAD
                          "user_s,note,rss_kib,time_s\n1.25,late,3000,1.5\n0.25,,1000,0.5\n" END);
    assert_reads_as_clean(
        "\"# procmon version: 1\",,\n\"# pid: 12\",,\n\"# command: solver -n 3\",,\n" ROWS END);
}

static void test_a_bad_line_is_named_and_the_rest_kept(void)
{
    static const char *const cases[][2] = {
        {"2.5\t40", "line 8: the line is cut off"},
        {"2.5\t4000\t2.2", "line 8: the line may be cut off"},
        {"2.5\t4,000\t2\n", "line 8: rss_kib is '4,000'"},
        {"2.5\tmuch\t2\n", "line 8: rss_kib is 'much'"},
        {"-2.5\t4000\t2\n", "line 8: time_s is '-2.5'"},
        {"2.5\t4000\t\n", "line 8: user_s is empty"},
        {"2.5\t4000\n", "line 8: there are 2 values, and the header names 3"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat(HEAD ROWS, cases[i][0], NULL);
        g_autoptr(Profile) profile = read_text(text, NULL);
        g_assert_cmpuint(profile_process(profile, 0)->readings->len, ==, 2);
        assert_contains(profile_warning(profile, 0)->text, cases[i][1]);
    }
}

static void test_unusable_files_say_why(void)
{
    static const char *const cases[][2] = {
        {HEAD, "no line names the columns"},
        {HEAD "time_s\trss_kib\n", "no rows"},
        {"# procmon version: 1\n" ROWS, "line 3: no '# pid:'"},
        {"# procmon version: 7\n", "format version 7"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(read_text(cases[i][0], &error));
        assert_contains(error->message, cases[i][1]);
    }
}

static void test_what_is_written_is_read(void)
{
    static const char arguments[] = "solver\0a \"b\" \\n\n# pid: 1\0";
    static char storage[PROCMON_MAX_BLOCK_SIZE];
    Buffer text = BUFFER_OVER(storage);
    ProcmonRow row;
    for (int i = 0; i < PROCMON_COLUMN_COUNT; i++)
        row.values[i] = 1000 + i;

    procmon_add_introduction(&text);
    procmon_add_process(&text, &(CaptureHeader){.run_id = 0xabc, .pid = 12, .host = "node"},
                        &(CaptureImage){0, 3, "/bin/solver", arguments, sizeof arguments - 1});
    procmon_add_column_names(&text);
    procmon_add_row(&text, &row);
    procmon_add_exit_status(&text, 9);

    g_autoptr(Profile) profile = read_text(buffer_as_text(&text), NULL);
    const Process *process = profile_process(profile, 0);
    g_assert_cmpstr(process->command, ==, "solver a \"b\" \\n # pid: 1");
    g_assert_cmpuint(process->key.pid, ==, 12);
    g_assert_cmpuint(process->run_id, ==, 0xabc);
    g_assert_cmpint(process->rank, ==, 3);
    g_assert_cmpint(process->exit_status, ==, 9);
    g_assert_cmpfloat(process_reading(process, 0)->values[GAUGE_SWAP], ==,
                      (1000 + PROCMON_SWAP) * 1024);
    for (Gauge gauge = 0; gauge < GAUGE_COUNT; gauge++)
        g_assert_cmpfloat(process_reading(process, 0)->values[gauge], >, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/procmon/separators", test_other_separators_and_line_ends);
    g_test_add_func("/procmon/arrangements", test_other_arrangements);
    g_test_add_func("/procmon/bad-line", test_a_bad_line_is_named_and_the_rest_kept);
    g_test_add_func("/procmon/unusable", test_unusable_files_say_why);
    g_test_add_func("/procmon/round-trip", test_what_is_written_is_read);
    return g_test_run();
}
