/* How the report is set on pages: where they break, and what fits across them. */

#include "features/composition.h"
#include "features/hotspots/hotspots.h"
#include "features/hotspots/pie.h"
#include "present/render/export.h"
#include "support/harness.h"
#include "support/made_up.h"

enum {
    CHART_HEIGHT = 700,
    MOST_FILLING_LINES = 50,
};

static char *text_of(const Document *document)
{
    g_assert_true(export_document(document, "report.pdf", NULL));
    return shell_output("pdftotext -layout report.pdf -");
}

static char *text_of_view(const Query *query, const char *name)
{
    g_autoptr(Document) document = view_make_document(view_named(name), query, &(ViewOptions){0});
    return text_of(document);
}

static void assert_on_one_page(const char *text, const char *first, const char *second)
{
    assert_contains(text, first);
    const char *from = strstr(text, first);
    assert_contains(from, second);
    g_assert_null(memchr(from, '\f', strstr(from, second) - from));
}

/* The section begins at every height of the page in turn. */
static void test_a_title_a_chart_and_a_short_table_stay_together(void)
{
    g_autoptr(Profile) profile = made_up_profile();
    made_up_samples(profile, made_up_process(profile, 1), "main", 100, 1);
    g_autoptr(Query) query = made_up_query(profile, NULL);

    for (int lines = 0; lines < MOST_FILLING_LINES; lines++) {
        g_autoptr(Document) document = document_new(query);
        document->paper = lines % 2 == 0 ? PAPER_A4 : PAPER_LETTER;
        document_add_text(document, BLOCK_SECTION, "First");
        for (int i = 0; i < lines; i++)
            document_add_text(document, BLOCK_BULLET, "Filling");
        document_add_text(document, BLOCK_SECTION, "Second");
        document_add_text(document, BLOCK_NOTE, "A sentence.");
        document_add_chart(document, pie_new(query), CHART_HEIGHT);
        document_add_table(document, routines_table_new(query), ALL_ROWS);

        g_autofree char *text = text_of(document);
        assert_on_one_page(text, "Second", "Running %");
    }
}

static void test_a_row_does_not_begin_a_page_by_itself(void)
{
    g_autoptr(Profile) profile = made_up_profile();
    Process *process = made_up_process(profile, 1);
    for (int letter = 'a'; letter <= 't'; letter++) {
        g_autofree char *name = g_strdup_printf("%c_routine", letter);
        made_up_samples(profile, process, name, 'z' - letter, 1);
    }
    g_autoptr(Query) query = made_up_query(profile, NULL);

    for (int lines = 0; lines < MOST_FILLING_LINES; lines++) {
        g_autoptr(Document) document = document_new(query);
        for (int i = 0; i < lines; i++)
            document_add_text(document, BLOCK_BULLET, "Filling");
        document_add_table(document, routines_table_new(query), ALL_ROWS);
        document_add_table(document, routines_table_new(query), 1);

        g_autofree char *text = text_of(document);
        assert_on_one_page(text, "t_routine", "19 more rows");
    }
}

static void test_columns_of_ranks_leave_room_for_names(void)
{
    g_autoptr(Profile) profile = made_up_profile();
    for (int rank = 0; rank < 4; rank++) {
        Process *process = made_up_process(profile, 1 + rank);
        process->rank = rank;
        made_up_samples(profile, process, "a;b;c;d;e;f;g;exchange_ghost_cells", 100 + rank, 1);
    }
    g_autoptr(Query) query = made_up_query(profile, NULL);

    g_autofree char *text = text_of_view(query, "tree");
    assert_contains(text, "Rank mean");
    g_assert_null(strstr(text, "…"));
    assert_on_one_page(text, "exchange_ghost_cells", "Bottom up");
}

static void test_a_narrow_tower_leaves_the_flame_graph_its_names(void)
{
    g_autoptr(Profile) profile = made_up_profile();
    Process *process = made_up_process(profile, 1);
    g_autoptr(GString) tower = g_string_new("main");
    for (int depth = 0; depth < 80; depth++)
        g_string_append(tower, ";load");
    made_up_samples(profile, process, tower->str, 2, 1);
    made_up_samples(profile, process, "main;solve;relax", 98, 1);
    g_autoptr(Query) query = made_up_query(profile, NULL);

    g_autofree char *text = text_of_view(query, "flame");
    assert_on_one_page(text, "relax", "solve");
}

static void test_a_large_count_fits_the_pie(void)
{
    write_file("large.folded", "main;solve 123456789012\n");
    shell_ok("cprof --view routines --export pie.pdf large.folded && pdftotext pie.pdf - | grep -x "
             "'123 G'");
}

static void test_a_file_and_its_line_are_not_parted(void)
{
    g_autoptr(Profile) profile = made_up_profile();
    made_up_samples(profile, made_up_process(profile, 1), "main", 1, 0.1);
    g_autoptr(Query) query = made_up_query(profile, NULL);
    g_autoptr(Document) document = document_new(query);
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 120; i++)
        g_string_append_printf(text, "at %.*s.c:%d ", 1 + i * i % 7, "solvers", 1000 + i);
    document_add_text(document, BLOCK_BULLET, text->str);

    g_autofree char *printed = text_of(document);
    assert_contains(printed, ".c:1000");
    g_assert_null(strstr(printed, ".c:\n"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/pages/breaks", test_a_title_a_chart_and_a_short_table_stay_together);
    test_add("/pages/last-row", test_a_row_does_not_begin_a_page_by_itself);
    test_add("/pages/wide-table", test_columns_of_ranks_leave_room_for_names);
    test_add("/pages/flame-tower", test_a_narrow_tower_leaves_the_flame_graph_its_names);
    test_add("/pages/large-count", test_a_large_count_fits_the_pie);
    test_add("/pages/places", test_a_file_and_its_line_are_not_parted);
    return g_test_run();
}
