/* Exports, read back by other programs. */

#include "present/render/export.h"
#include "export/json.h"
#include "features/composition.h"
#include "features/hotspots/hotspots.h"
#include "present/render/csv.h"
#include "support/json_report.h"
#include "support/made_up.h"

#define AWKWARD_NAME "=a<b>&\"c\",\\d"

static double growing(double time)
{
    return 10 * MIB * (1 + time);
}

static Profile *make_profile(guint process_count)
{
    Profile *profile = made_up_profile();
    for (guint pid = 1; pid <= process_count; pid++) {
        Process *process = made_up_process(profile, pid);
        made_up_samples(profile, process, "main;solve;relax", 75, 1);
        made_up_samples(profile, process, "main;" AWKWARD_NAME, 20, 1);
        made_up_samples(profile, process, "main;bad\xff", 5, 1);
        made_up_memory(process, 5, growing);
    }
    return profile;
}

static void export(const Query *query, const View *view, const char *path)
{
    g_autoptr(GPtrArray) views = views_with_data(query);
    g_autoptr(Document) document = view != NULL
                                       ? view_make_document(view, query, &(ViewOptions){0})
                                       : views_make_document(views, query, &(ViewOptions){0});
    g_autoptr(GError) error = NULL;
    export_document(document, path, &error);
    g_assert_no_error(error);
}

static void test_report_has_every_view_as_vectors_and_text(void)
{
    g_autoptr(Profile) profile = make_profile(2);
    g_autoptr(Query) query = made_up_query(profile, NULL);
    export(query, NULL, "report.pdf");

    g_autofree char *text = shell_output("pdftotext report.pdf -");
    g_autofree char *images = shell_output("pdfimages -list report.pdf | tail -n +3");
    for (const View *const *view = all_views(); *view != NULL; view++) {
        if ((*view)->has_data(query))
            assert_contains(text, (*view)->title);
    }
    assert_contains(text, "relax takes 75.0% of the CPU time (1.50 s)");
    assert_contains(text, AWKWARD_NAME);
    assert_contains(text, "Resident memory (MiB)");
    assert_contains(text, "Address in up");
    assert_contains(text, "Page 2");
    g_assert_cmpstr(images, ==, "");
}

static void test_every_view_in_every_format(void)
{
    g_autoptr(Profile) profile = make_profile(2);
    g_autoptr(Query) query = made_up_query(profile, NULL);

    for (const View *const *view = all_views(); *view != NULL; view++) {
        export(query, *view, "view.pdf");
        export(query, *view, "view.svg");
        export(query, *view, "view.PNG");
        shell_ok("pdftotext view.pdf - | grep -c '%s' && xmllint --noout view.svg", (*view)->title);

        cairo_surface_t *picture = cairo_image_surface_create_from_png("view.PNG");
        g_assert_cmpint(cairo_image_surface_get_width(picture), ==, 1800);
        cairo_surface_destroy(picture);
    }
}

static void test_hundreds_of_processes_and_a_huge_name(void)
{
    g_autoptr(Profile) profile = make_profile(256);
    g_autofree char *huge = g_strnfill(100000, 'x');
    made_up_samples(profile, profile_process(profile, 0), huge, 50000, 1);
    g_autoptr(Query) query = made_up_query(profile, NULL);
    export(query, NULL, "report.pdf");

    g_autofree char *text = shell_output("pdftotext report.pdf -");
    assert_contains(text, "247 other processes");
    assert_contains(text, "up (pid 256)");
    g_assert_cmpuint(strlen(text), <, 100000);
}

static void test_paper_pages_and_one_sheet(void)
{
    shell_ok("vmon -o run shares 0.2 && cprof --paper Letter --export letter.pdf run &&"
             " cprof --view all --paper a4 --time 0.05: --export a4.pdf run &&"
             " cprof --view all --export sheet.png run");
    shell_ok("pdfinfo letter.pdf | grep '(letter)' && pdfinfo a4.pdf | grep '(A4)'");
    shell_ok("n=$(pdfinfo a4.pdf | awk '/^Pages/ {print $2}') && pdftotext a4.pdf text &&"
             " grep \"Page $n of $n\" text && grep 'Filter: from 50' text");
    shell_ok("pdftohtml -xml -stdout a4.pdf | grep '<item .*Flame graph'");

    cairo_surface_t *sheet = cairo_image_surface_create_from_png("sheet.png");
    assert_near((double)cairo_image_surface_get_width(sheet) /
                    cairo_image_surface_get_height(sheet),
                1.5, 0.8);
    cairo_surface_destroy(sheet);
}

static void test_summary_and_first_page_say_how_far_to_trust_it(void)
{
    shell_ok("vmon -o run shares 0.2 && cprof run > text &&"
             " cprof --view all --export report.pdf run && pdftotext -l 1 -layout report.pdf page");

    static const char *const sentences[] = {"heavy takes", "that the kernel counted",
                                            "so few samples", "higher rate"};
    for (gsize i = 0; i < G_N_ELEMENTS(sentences); i++)
        shell_ok("for file in text page; do tr -s ' \\n' ' ' < $file | grep -ce '%s' || exit; done",
                 sentences[i]);
    shell_ok("cprof --time :0.000001 run | grep -E 'Precision +beware: there is no sample'");
    shell_ok("truncate -s -9 run/vmon.out && cprof run | grep -E 'Records +beware: '");
}

static void test_a_search_marks_the_flame_graph(void)
{
    g_autoptr(Profile) profile = make_profile(1);
    g_autoptr(Query) query = made_up_query(profile, NULL);
    g_autoptr(Document) document =
        view_make_document(view_named("flame"), query, &(ViewOptions){0});
    Chart *flame = document_block(document, 1)->chart;

    /* Both solve and relax match, and one is within the other. */
    flame->kind->search(flame, "L");
    g_assert_true(export_document(document, "flame.pdf", NULL));
    shell_ok("pdftotext flame.pdf - | grep -F 'the search matches 750 ms (75.0%%)'");
}

static void test_a_deep_flame_graph_keeps_its_names(void)
{
    g_autoptr(Profile) profile = made_up_profile();
    g_autoptr(GString) stack = g_string_new("main");
    for (int depth = 0; depth < 100; depth++)
        g_string_append(stack, ";descend");
    g_string_append(stack, ";summit");
    made_up_samples(profile, made_up_process(profile, 1), stack->str, 100, 1);
    g_autoptr(Query) query = made_up_query(profile, NULL);

    export(query, view_named("flame"), "flame.pdf");
    shell_ok("pdftotext flame.pdf text && grep summit text && grep 'above 79 more callers' text");
}

static void test_failure_keeps_the_earlier_file(void)
{
    shell_ok("vmon -o run shares 0.05 && echo earlier > report.pdf");
    g_autoptr(Outcome) outcome = shell("trap '' XFSZ; ulimit -f 1; cprof --export report.pdf run");
    g_autofree char *kept = read_file("report.pdf");

    g_assert_cmpint(outcome->status, ==, 1);
    assert_contains(outcome->errors, "report.pdf");
    g_assert_cmpstr(kept, ==, "earlier\n");
}

static void test_names_stay_text_in_csv_and_json(void)
{
    g_autoptr(Profile) profile = make_profile(1);
    g_autoptr(Query) query = made_up_query(profile, NULL);
    g_autoptr(Table) table = routines_table_new(query);
    g_autoptr(GString) csv = g_string_new(NULL);
    g_autoptr(GString) json = g_string_new(NULL);

    csv_render(table, csv);
    assert_contains(csv->str, "routine,self,self_share,running_share,total,total_share,module,");
    assert_contains(csv->str, "\nrelax,0.75,0.75,0.75,0.75,0.75,up,");
    assert_contains(csv->str, "\n\"'=a<b>&\"\"c\"\",\\d\",0.2,");

    json_render(query, NULL, json);
    g_autoptr(JsonNode) root = json_from_string(json->str, NULL);
    g_assert_true(g_utf8_validate(json->str, -1, NULL));
    g_assert_cmpfloat(report_self(json_node_get_object(root), AWKWARD_NAME), ==, 0.2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/export/report", test_report_has_every_view_as_vectors_and_text);
    test_add("/export/every-view", test_every_view_in_every_format);
    test_add("/export/extremes", test_hundreds_of_processes_and_a_huge_name);
    test_add("/export/paper", test_paper_pages_and_one_sheet);
    test_add("/export/trust", test_summary_and_first_page_say_how_far_to_trust_it);
    test_add("/export/flame-search", test_a_search_marks_the_flame_graph);
    test_add("/export/deep-flame", test_a_deep_flame_graph_keeps_its_names);
    test_add("/export/failure", test_failure_keeps_the_earlier_file);
    test_add("/export/awkward-names", test_names_stay_text_in_csv_and_json);
    return g_test_run();
}
