/* The source view: lines, callers and callees, groups and the disassembly. */

#include "features/source/source.h"
#include "load/load.h"
#include "present/tables/cells.h"
#include "query/groups.h"
#include "query/line_profile.h"
#include "query/neighbours.h"
#include "support/inlined.h"
#include "support/made_up.h"

#define SHARE_TOLERANCE 0.06

static Query *analyse(const Profile *profile)
{
    g_autoptr(Filter) everything = filter_new();
    return query_new(profile, everything, NULL);
}

static void test_inlined_loop_counts_at_its_line_and_its_calls(void)
{
    inlined_record();
    g_autoptr(Profile) profile = load_profile((const char *[]){"run", NULL}, NULL, NULL);
    g_autoptr(Query) query = analyse(profile);
    Site hottest = line_profile_hottest(query, groups_find_routine(query, "spin"));
    g_autoptr(GArray) lines = line_profile_of_file(query, hottest.file);
    const ProfiledLine *inlined = line_profile_find(lines, INLINED_HOT_CALL_LINE);
    const ProfiledLine *called = line_profile_find(lines, INLINED_MAIN_LINE);

    g_assert_cmpuint(hottest.line, ==, INLINED_LOOP_LINE);
    assert_near(query_share(query, line_profile_find(lines, INLINED_LOOP_LINE)->self), 1,
                SHARE_TOLERANCE);
    assert_near(query_share(query, inlined->total), 0.75, SHARE_TOLERANCE);
    assert_near(query_share(query, inlined->self), 0, SHARE_TOLERANCE);
    g_assert_cmpuint(inlined->callee, ==, hottest.function);
    g_assert_true(inlined->is_callee_inlined);

    /* The same share as in the pie, the tree and the flame graph. */
    g_assert_cmpuint(called->total.weight, ==,
                     query_flat(query)->by_function[called->callee].total.weight);
    g_assert_cmpstr(code_function(query->code, called->callee)->name, ==, "much");
    g_assert_false(called->is_callee_inlined);
    g_assert_cmpuint(line_profile_hottest(query, called->site.function).line, ==,
                     INLINED_MAIN_LINE);
}

static guint64 hits_of_neighbour(const Query *query, const char *of, NeighbourKind kind,
                                 guint position, const char *name)
{
    g_autoptr(GArray) all = neighbours_of(query, made_up_function(query->profile, of), kind);
    const Neighbour *neighbour = &g_array_index(all, Neighbour, position);
    g_assert_cmpuint(position, <, all->len);
    g_assert_cmpstr(code_function(query->code, neighbour->function)->name, ==, name);
    return neighbour->cost.hits;
}

static void test_recursion_counts_once(void)
{
    g_autoptr(Profile) profile = made_up_profile();
    Process *process = made_up_process(profile, 1);
    made_up_samples(profile, process, "main;walk;walk;walk;walk;leaf", 60, 1);
    made_up_samples(profile, process, "main;walk;visit;walk;visit", 30, 1);
    made_up_samples(profile, process, "main", 10, 1);
    g_autoptr(Query) query = made_up_query(profile, NULL);
    g_autoptr(GArray) lines = line_profile_of_function(query, made_up_function(profile, "walk"));
    g_autoptr(GArray) files = groups_new(query, GROUP_FILE);

    g_assert_cmpuint(hits_of_neighbour(query, "walk", NEIGHBOURS_CALLERS, 0, "main"), ==, 90);
    g_assert_cmpuint(hits_of_neighbour(query, "walk", NEIGHBOURS_CALLERS, 1, "walk"), ==, 60);
    g_assert_cmpuint(hits_of_neighbour(query, "walk", NEIGHBOURS_CALLEES, 0, "leaf"), ==, 60);
    g_assert_cmpuint(hits_of_neighbour(query, "walk", NEIGHBOURS_CALLEES, 2, "visit"), ==, 30);
    g_assert_cmpuint(line_profile_at(lines, 0)->total.hits, ==, 90);
    g_assert_cmpuint(g_array_index(files, Group, 0).total.hits, ==, 100);
    g_assert_cmpuint(g_array_index(files, Group, 0).self.hits, ==, 100);
}

static void test_routine_is_found_by_its_short_name(void)
{
    g_autoptr(Profile) profile = made_up_profile();
    Process *process = made_up_process(profile, 1);
    made_up_samples(profile, process, "main;grid::relax", 60, 1);
    made_up_samples(profile, process, "main;mesh::relax", 20, 1);
    made_up_samples(profile, process, "main;sim::step(int)", 15, 1);
    made_up_samples(profile, process, "main;step", 5, 1);
    g_autoptr(Query) query = made_up_query(profile, NULL);
    FunctionId relax = made_up_function(profile, "grid::relax");

    g_assert_cmpuint(groups_find_routine(query, "relax"), ==, relax);
    g_assert_cmpuint(groups_find_routine(query, "RELAX"), ==, relax);
    g_assert_cmpuint(groups_find_routine(query, "step"), ==, made_up_function(profile, "step"));
    g_assert_cmpuint(groups_find_routine(query, "lax"), ==, NO_ID);
}

static void test_disassembly_agrees_with_objdump(void)
{
    inlined_record();
    g_autoptr(Profile) profile = load_profile((const char *[]){"run", NULL}, NULL, NULL);
    g_autoptr(Query) query = analyse(profile);
    g_autoptr(GError) error = NULL;
    Site site = {groups_find_routine(query, "much")};
    g_autoptr(Table) table =
        disassembly_table_new(query, disassembly_find_frame(query, &site), &error);
    if (table == NULL && strstr(error->message, "built without") != NULL) {
        g_test_skip(error->message);
        return;
    }
    g_assert_no_error(error);

    g_autoptr(GString) addresses = g_string_new(NULL);
    double share = 0;
    for (guint row = 0; row < table->items->len; row++) {
        Cell cell = table_column(table, 1)->cell(table, row);
        share += cell_is_empty(table_column(table, 1), cell) ? 0 : cell.number;
        g_string_append_printf(addresses, "%x:\n",
                               (guint)table_column(table, 2)->cell(table, row).number);
    }

    g_autofree char *expected = shell_output(
        "objdump --disassemble=much --no-show-raw-insn inlined | awk '/^ +[0-9a-f]+:/ {print $1}'");
    g_assert_cmpstr(addresses->str, ==, expected);
    assert_near(share, 0.75, SHARE_TOLERANCE);
    shell_ok("cprof --routine main run | grep -E 'call.* <much>' && cprof --routine much run | "
             "grep -E 'call.* <clock_gettime@plt>'");
}

static void test_printed_and_exported(void)
{
    inlined_record();
    shell_ok("cprof --view source run > text && grep -E '^ +(9.|100)\\..%% .* 8 +WORK_FOR' text &&"
             " grep -E 'much .* [678].\\..%%' text");
    shell_ok("cprof --routine much run | grep -E 'spin\\(0.45\\).*spin \\(inlined\\) [678]'");
    shell_ok("cprof --group file --format csv run | sed -n 2p | grep -E '^/.*/src/inlined.c,'");
    shell_ok("cprof --group MODULE --format csv run | sed -n 2p | grep ^inlined,");
    shell_ok("cprof --export report.pdf run && pdftotext report.pdf - | grep -c 'The loop'");

    static const WrongCall calls[] = {
        {"--routine nothing run", 1, "a routine named nothing"},
        {"--group folder run", 2, "routine, line, file or module"},
    };
    assert_wrong_calls("cprof", calls, G_N_ELEMENTS(calls));
}

static void test_moved_and_changed_sources(void)
{
    inlined_record_after_moving();
    shell_ok("cprof --view source run > text && ! grep WORK_FOR text && grep -E '%% +8( |$)' text");
    shell_ok("cprof --view source -d moved run | grep WORK_FOR");
    shell_ok("cprof --view source --source-map \"$PWD/src=moved\" run | grep WORK_FOR");
    shell_ok("sed -i '1i /* New. */' moved/inlined.c && touch -d '+1 min' moved/inlined.c &&"
             " cprof --view source -d moved run | grep -iE '^  \\* .*(changed|newer)'");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/source/inlined", test_inlined_loop_counts_at_its_line_and_its_calls);
    test_add("/source/recursion", test_recursion_counts_once);
    test_add("/source/short-name", test_routine_is_found_by_its_short_name);
    test_add("/source/disassembly", test_disassembly_agrees_with_objdump);
    test_add("/source/printed", test_printed_and_exported);
    test_add("/source/moved", test_moved_and_changed_sources);
    return g_test_run();
}
