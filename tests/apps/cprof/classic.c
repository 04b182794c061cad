/* The original cprof's options, on files in the original format whose every count is known. */

#include "support/json_report.h"

#include <stdio.h>

static const char source[] = "void heavy(void) {}\n"
                             "void light(void) {} /* <b> & more */\n"
                             "\n"
                             "int main(void) { heavy(); light(); }\n";

typedef struct {
    const char *event;
    guint16 heavy;
    guint16 light;
    guint32 out_of_range;
} Histogram;

static void build_program(void)
{
    write_file("prog.c", source);
    shell_ok("gcc -g -no-pie -o prog prog.c && touch -d '1 hour ago' prog prog.c");
}

static guint64 address_of(const char *function)
{
    g_autofree char *text = shell_output("nm prog | awk '$3 == \"%s\" {print $1}'", function);
    return g_ascii_strtoull(text, NULL, 16);
}

static void put(FILE *file, guint64 number, int size)
{
    while (size-- > 0)
        fputc((int)(number >> (8 * size) & 0xff), file);
}

static void write_histogram(const char *path, Histogram histogram)
{
    guint64 base = address_of("_start");
    FILE *file = fopen(path, "wb");

    fputs("vmon\4", file);
    put(file, 1, 4);
    fwrite(histogram.event, strlen(histogram.event) + 1, 1, file);
    put(file, histogram.out_of_range, 4);
    put(file, 0, 4);
    put(file, 2, 4);
    put(file, base, 8);
    put(file, histogram.heavy, 2);
    put(file, address_of("heavy") + 1 - base, 4);
    put(file, histogram.light, 2);
    put(file, address_of("light") + 1 - base, 4);
    fclose(file);
}

static void write_ranks(void)
{
    build_program();
    write_histogram("vmon.out.0", (Histogram){"PROF", 30, 10});
    write_histogram("vmon.out.1", (Histogram){"PROF", 10, 20});
}

/* With the working folder left out. */
static void assert_prints(const char *arguments, const char *expected)
{
    g_autofree char *text = shell_output("cprof %s | sed \"s|$PWD/||\"", arguments);
    g_assert_cmpstr(text, ==, expected);
}

static void assert_prints_part(const char *arguments, const char *part)
{
    g_autofree char *text = shell_output("cprof %s 2>&1 | sed \"s|$PWD/||\"", arguments);
    assert_contains(text, part);
}

static void test_everything(void)
{
    write_ranks();
    assert_prints("-e prog vmon.out.0 vmon.out.1",
                  "Columns correspond to the following events:\n"
                  "  PROF - Time, vmon.out.0 (40 samples)\n"
                  "  PROF - Time, vmon.out.1 (30 samples)\n"
                  "  PROF (min) - Time (20 samples) [not shown]\n"
                  "  PROF (max) - Time (50 samples) [not shown]\n"
                  "  PROF (sum) - Time (70 samples) [not shown]\n"
                  "\nFile Summary:\n"
                  " 100.0% 100.0% prog.c\n"
                  "\nFunction Summary:\n"
                  "  25.0%  66.7% light\n"
                  "  75.0%  33.3% heavy\n"
                  "\nLine Summary:\n"
                  "  25.0%  66.7% prog.c:2\n"
                  "  75.0%  33.3% prog.c:1\n"
                  "\nFile prog.c with profile annotations.\n"
                  "     1  75.0%  33.3% void heavy(void) {}\n"
                  "     2  25.0%  66.7% void light(void) {} /* <b> & more */\n"
                  "     3               \n"
                  "     4               int main(void) { heavy(); light(); }\n");
}

static void test_least_most_and_sum(void)
{
    write_ranks();
    assert_prints("prog --number vmon.out.* --show 2 --funcs",
                  "Columns correspond to the following events:\n"
                  "  PROF - Time, vmon.out.0 (40 samples) [not shown]\n"
                  "  PROF - Time, vmon.out.1 (30 samples) [not shown]\n"
                  "  PROF (min) - Time (20 samples)\n"
                  "  PROF (max) - Time (50 samples)\n"
                  "  PROF (sum) - Time (70 samples)\n"
                  "\nFunction Summary:\n"
                  " 10 30 40 heavy\n"
                  " 10 20 30 light\n");

    /* Four files are the usual threshold, and a line that one of them lacks has no least. */
    write_histogram("vmon.out.2", (Histogram){"PROF", 5, 0});
    write_histogram("vmon.out.3", (Histogram){"PROF", 7, 1});
    assert_prints_part("-n -l prog vmon.out.*", "  5 30 52 prog.c:1\n  0 20 31 prog.c:2\n");
    assert_prints_part("-n -l --rank 1,2 prog vmon.out.*", " 10  5 prog.c:1\n");
}

static void test_events_side_by_side(void)
{
    build_program();
    write_histogram("time", (Histogram){"PROF", 30, 10, 5});
    write_histogram("flops", (Histogram){"PAPI_FP_OPS", 1, 1999});

    assert_prints_part("-r prog time flops",
                       "(40 samples + 5 out of range)\n  PAPI_FP_OPS - Count");
    assert_prints_part("-r prog time flops", "  25.0% 100.0% light\n  75.0%   0.1% heavy\n");
    assert_prints_part("-r --event papi_fp_ops prog time flops", ":\n 100.0% light\n");
}

static void test_program_alone_means_vmon_out(void)
{
    build_program();
    write_histogram("vmon.out", (Histogram){"PROF", 53, 18});
    g_autoptr(Report) report = report_of("prog");

    assert_near(report_self(report, "heavy"), 0.53, 1e-9);
    assert_near(report_sampled_seconds(report), 0.71, 1e-9);
    report_assert_no_warnings(report);
}

static void test_unnumbered_files_are_ranks(void)
{
    write_ranks();
    shell_ok("mv vmon.out.0 first && mv vmon.out.1 second");
    g_autoptr(Report) report = report_of("--rank 1 prog first second");
    assert_near(report_self(report, "light"), 0.2, 1e-9);
}

static void test_threshold_and_cutoff(void)
{
    write_ranks();
    static const char *const options[] = {"--threshold 26", "--cutoff 75"};

    for (gsize i = 0; i < G_N_ELEMENTS(options); i++) {
        g_autofree char *names =
            shell_output("for form in -r '--view routines' '--format csv'; do"
                         " cprof $form %s prog vmon.out.0 | grep -owE 'heavy|light'; done",
                         options[i]);
        g_assert_cmpstr(names, ==, "heavy\nheavy\nheavy\n");
    }
    assert_prints_part("-r --threshold 25 --cutoff 76 prog vmon.out.0", "light");
}

static void test_moved_and_changed_sources(void)
{
    write_ranks();
    shell_ok("mkdir -p src/deep && mv prog.c src/deep");
    assert_prints_part("-a prog.c prog vmon.out.0", "was not found");
    assert_prints_part("-a prog.c -d src prog vmon.out.0", "was not found");
    assert_prints_part("-a prog.c -D src prog vmon.out.0", " 75.0% void heavy");
    assert_prints_part("-n -a src/deep/prog.c -d src/deep prog vmon.out.0", "    1    30 void");
    assert_prints_part("-e --source-map \"$PWD=src/deep\" prog vmon.out.0", "void heavy");

    shell_ok("touch src/deep/prog.c");
    assert_prints_part("-e -D . prog vmon.out.0", "annotations.\nThis file has changed");
}

static void test_web_pages(void)
{
    write_ranks();
    shell_ok("cprof -H web prog vmon.out.* && cd web &&"
             " ls {index,counterdescription,filesummary,funcsummary,linesummary}.html");
    g_autofree char *page = shell_output("cat \"web/${PWD//\\//_}_prog.c.html\"");
    assert_contains(page, "<tr id=\"2\" class=\"hot\">");
    assert_contains(page, "/* &lt;b&gt; &amp; more */");
    assert_contains(page, ">66.7%<");

    /* Every link leads to a page of the folder. */
    shell_ok("cd web && ! grep -E 'src=|http' * &&"
             " grep -ohE 'href=\"[^\"#]+' * | cut -d'\"' -f2 | sort -u | xargs ls");
}

static void test_wrong_program(void)
{
    write_ranks();
    g_autoptr(Report) other = report_of("\"$(which shares)\" vmon.out.0");
    g_assert_nonnull(report_find(other, "warnings", "kind", "wrong-program"));
    assert_near(report_self(other, "heavy"), 0, 0);

    shell_ok("touch -d '2 hours ago' vmon.out.0");
    assert_prints_part("-r prog vmon.out.0", "prog is newer than vmon.out.0");
    assert_prints_part("-r vmon.out.0", "Name the program");
}

static void test_wrong_calls(void)
{
    static const WrongCall calls[] = {
        {"-H . prog vmon.out.0", 1, "exists already"},
        {"-a other.c prog vmon.out.0", 1, "other.c"},
        {"-s -1 prog vmon.out.0", 2, "-s takes"},
        {"-e --format json prog vmon.out.0", 2, "--format"},
        {"-d nowhere prog vmon.out.0", 2, "nowhere"},
        {"--cutoff 101 prog vmon.out.0", 2, "percentage"},
        {"prog old", 1, "version 3"},
        {"prog short", 1, "cut off"},
        {"prog shorter-by-one", 0, "cut off"},
    };
    write_ranks();
    shell_ok("printf 'vmon\\3' > old && head -c 20 vmon.out.0 > short &&"
             " head -c -1 vmon.out.0 > shorter-by-one");
    assert_wrong_calls("cprof", calls, G_N_ELEMENTS(calls));
}

/* The program is gone, but nm's list of its symbols is enough to make one like it. */
static void test_file_by_ibm(void)
{
    g_autofree char *folder = outside_data("vmon");
    if (folder == NULL)
        return;

    shell_ok(
        "awk '{printf \".org 0x%%s - 0x401000\\n.type %%s, @function\\n%%s: nop\\n\", $1, $3, $3}'"
        " '%s/symbols.nm.txt' | as -o prog.o && ld -Ttext=0x401000 -e 0 -o prog prog.o",
        folder);
    g_autofree char *arguments = g_strdup_printf("prog '%s/vmon.out.1.0'", folder);
    g_autoptr(Report) report = report_of(arguments);
    assert_near(report_self(report, "heavy"), 0.53, 1e-9);
    assert_near(report_self(report, "light"), 0.18, 1e-9);
}

static void test_recorded_ranks(void)
{
    shell_ok("for rank in 0 1; do PMI_RANK=$rank PMI_JOBID=1 vmon -o run shares 0.2; done");
    g_autofree char *text = shell_output("cprof -r -s 2 run");
    assert_contains(text, "PROF - Time, rank 1 (");
    assert_contains(text, "% heavy\n");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/classic/everything", test_everything);
    test_add("/classic/least-most-sum", test_least_most_and_sum);
    test_add("/classic/events", test_events_side_by_side);
    test_add("/classic/program-alone", test_program_alone_means_vmon_out);
    test_add("/classic/unnumbered-ranks", test_unnumbered_files_are_ranks);
    test_add("/classic/threshold-and-cutoff", test_threshold_and_cutoff);
    test_add("/classic/sources", test_moved_and_changed_sources);
    test_add("/classic/web-pages", test_web_pages);
    test_add("/classic/wrong-program", test_wrong_program);
    test_add("/classic/wrong-calls", test_wrong_calls);
    test_add("/classic/file-by-ibm", test_file_by_ibm);
    test_add("/classic/recorded-ranks", test_recorded_ranks);
    return g_test_run();
}
