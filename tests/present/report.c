/* The short report, lists of views, and tables without zeros. */

#include "features/composition.h"
#include "present/render/export.h"
#include "support/harness.h"
#include "support/made_up.h"

static guint count_pages(const char *path)
{
    g_autofree char *count = shell_output("pdfinfo %s | awk '/^Pages/ {print $2}'", path);
    return g_ascii_strtoull(count, NULL, 10);
}

static void test_report_is_short_and_has_the_essentials(void)
{
    static const char *const parts[] = {
        "Command",
        "Time budget",
        "Findings",
        "Its hottest line is heat.c:",
        "other routines",
        "relax, in heat.c",
        "Resident memory (MiB)",
        "Regions",
    };
    shell_ok("OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive vmon -o run heat &&"
             " cprof --export short.pdf run && cprof --view all --export all.pdf run &&"
             " cprof --baseline run --export compared.pdf run");

    g_autofree char *text = shell_output("pdftotext short.pdf -");
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        assert_contains(text, parts[i]);
    g_assert_null(strstr(text, "Call graph"));
    g_assert_cmpuint(count_pages("short.pdf"), <=, 4);
    g_assert_cmpuint(count_pages("compared.pdf"), <=, 4);
    shell_ok("pdftotext compared.pdf - | grep -x Compare");

    g_assert_cmpuint(count_pages("all.pdf"), >, 4);
    shell_ok("pdftotext all.pdf - | grep 'Hits by address'");
}

static void test_too_much_gets_smaller_type_and_loses_nothing(void)
{
    g_autoptr(Profile) profile = made_up_profile();
    made_up_samples(profile, made_up_process(profile, 1), "main", 1, 1);
    g_autoptr(Query) query = made_up_query(profile, NULL);
    g_autoptr(Document) document = report_make_document(query, &(ViewOptions){.paper = PAPER_A4});
    for (int i = 1; i <= 200; i++) {
        g_autofree char *line = g_strdup_printf("Sentence %d.", i);
        document_add_text(document, BLOCK_BULLET, line);
    }

    g_assert_true(export_document(document, "fitted.pdf", NULL));
    g_assert_cmpuint(count_pages("fitted.pdf"), ==, 4);
    shell_ok("pdftotext fitted.pdf - | grep -F 'Sentence 200.'");

    document->most_pages = 0;
    g_assert_true(export_document(document, "free.pdf", NULL));
    g_assert_cmpuint(count_pages("free.pdf"), >, 4);
}

static void test_list_of_views(void)
{
    static const WrongCall calls[] = {
        {"--view tree,forest stacks", 2, "there is no view 'forest'"},
        {"--view , stacks", 2, "there is no view ','"},
        {"--view tree,routines --format csv stacks", 2, "CSV holds one table"},
    };
    write_file("stacks", "main;relax 5\n");
    assert_wrong_calls("cprof", calls, G_N_ELEMENTS(calls));

    g_autofree char *sections = shell_output(
        "cprof --view 'Flame, routines,flame' --export two.pdf stacks &&"
        " pdftohtml -xml -stdout two.pdf | sed -n 's/.*<item [^>]*>\\(.*\\)<.*/\\1/p'");
    g_assert_cmpstr(sections, ==, "Flame graph\nRoutines\n");
    shell_ok("cprof --view tree,routines --format csv --table routines stacks | grep ^relax,5");
}

static void test_only_scripts_get_columns_of_zeros(void)
{
    shell_ok(
        "head -c 9999 /dev/zero | tee input > input.copy && vmon --io -o run cmp input input.copy");

    g_autofree char *text = shell_output("cprof --view files run");
    g_autofree char *csv = shell_output("cprof --view files --format csv run");
    assert_contains(text, "Read  ");
    g_assert_null(strstr(text, "Written  "));
    assert_contains(csv, "written");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/report/short", test_report_is_short_and_has_the_essentials);
    test_add("/report/smaller-type", test_too_much_gets_smaller_type_and_loses_nothing);
    test_add("/report/views", test_list_of_views);
    test_add("/report/zeros", test_only_scripts_get_columns_of_zeros);
    return g_test_run();
}
