/* The chain of transforms, and the query's cache. */

#include "export/callgrind.h"
#include "export/folded.h"
#include "query/transforms/transform.h"
#include "support/harness.h"
#include "support/made_up.h"

static char *fold(const Query *query)
{
    GString *output = g_string_new(NULL);
    folded_render(query, output);
    return g_string_free(output, FALSE);
}

/* "dot" is inlined into "solve", at line 7 of solver.c. */
static Profile *make_profile(void)
{
    Profile *profile = made_up_profile();
    Process *process = made_up_process(profile, 1);
    made_up_samples(profile, process, "main;runtime;solve", 3, 1);
    made_up_samples(profile, process, "main;solve;dot", 5, 2);
    made_up_samples(profile, process, "start;init", 2, 3);

    Code *code = profile->code;
    FrameId inlined = code_add_frame(code, 0, 1);
    Site sites[] = {{made_up_function(profile, "dot"), "dot.h", 2},
                    {made_up_function(profile, "solve"), "solver.c", 7}};
    code_name_frame(code, inlined, sites, G_N_ELEMENTS(sites));

    Series *series = g_ptr_array_index(process_thread(process, 1)->series, 0);
    series_add(series,
               (Sample){3, code_add_stack(code, made_up_stack(profile, "main"), inlined), 10});
    return profile;
}

static void test_excluded_routines_are_charged_to_the_calling_line(void)
{
    g_autoptr(Profile) profile = make_profile();
    g_autoptr(Filter) filter = filter_new();
    filter->excluded = g_strdup("dot");
    g_autoptr(Query) query = made_up_query(profile, filter);

    g_autofree char *stacks = fold(query);
    g_assert_cmpstr(stacks, ==, "main;solve 15\nmain;runtime;solve 3\nstart;init 2\n");

    const LineCost *hottest = &g_array_index(query_flat(query)->lines, LineCost, 0);
    g_assert_cmpstr(hottest->site.file, ==, "solver.c");
    g_assert_cmpuint(hottest->site.line, ==, 7);
    g_assert_cmpuint(hottest->self.hits, ==, 10);

    g_autoptr(GString) callgrind = g_string_new(NULL);
    callgrind_render(query, callgrind);
    g_assert_null(strstr(callgrind->str, "dot"));
}

static void test_no_time_vanishes_with_a_whole_stack_left_out(void)
{
    g_autoptr(Profile) profile = make_profile();
    g_autoptr(Filter) filter = filter_new();
    filter->included = g_strdup("dot");
    g_autoptr(Query) query = made_up_query(profile, filter);

    g_autofree char *stacks = fold(query);
    g_assert_cmpstr(stacks, ==, "dot 15\nmain 3\nstart 2\n");
}

static void assert_left_without(const char *pattern, const char *expected)
{
    g_autoptr(Profile) profile = made_up_profile();
    Process *process = made_up_process(profile, 1);
    made_up_samples(profile, process, "main;a::grid::relax(x::cell)", 1, 1);
    made_up_samples(profile, process, "main;grid::step", 2, 1);
    made_up_samples(profile, process, "main;step", 4, 1);

    g_autoptr(Filter) filter = filter_new();
    filter->excluded = g_strdup(pattern);
    g_autoptr(Query) query = made_up_query(profile, filter);
    g_autofree char *stacks = fold(query);
    g_assert_cmpstr(stacks, ==, expected);
}

static void test_patterns_match_short_names(void)
{
    static const char *const for_relax[] = {"relax", "RELAX", "grid::relax", "rel*"};
    for (gsize i = 0; i < G_N_ELEMENTS(for_relax); i++)
        assert_left_without(for_relax[i], "main 1\nmain;step 4\nmain;grid::step 2\n");

    /* A full name comes first, and neither a parameter nor a part of a word is a short name. */
    assert_left_without("step,cell*,lax",
                        "main 4\nmain;grid::step 2\nmain;a::grid::relax(x::cell) 1\n");
}

static void test_patterns_that_match_nothing_are_named(void)
{
    write_file("stacks", "main;grid::relax 10\n");
    write_file("old", "main;gone 10\n");
    g_autoptr(Outcome) outcome = shell("cprof --include relax,rleax --exclude 'x*' stacks");
    g_assert_cmpint(outcome->status, ==, 0);
    assert_contains(outcome->errors, "warning: no recorded routine matches 'rleax', 'x*'\n");
    shell_ok("cprof --view tree --exclude rleax stacks | grep 'Filter: .*no recorded routine'");
    shell_ok("cprof --baseline old --exclude gone,relax stacks > text 2>&1 && ! grep matches text");
}

static void drop_runtime(const Rewriting *rewriting, StackId *rewritten)
{
    FunctionId runtime = made_up_function(rewriting->profile, "runtime");

    for (StackId id = 0; id < rewriting->from->stacks->len; id++) {
        const Stack *stack = code_stack(rewriting->from, id);
        StackId parent = stack->parent != NO_ID ? rewritten[stack->parent] : NO_ID;
        gboolean is_runtime = code_stack_site(rewriting->from, id)->function == runtime;
        rewritten[id] = is_runtime ? parent : code_add_stack(rewriting->to, parent, stack->frame);
    }
}

static void test_transforms_follow_each_other(void)
{
    static const Transform transform = {drop_runtime};
    g_autoptr(Profile) profile = make_profile();
    g_ptr_array_add(profile->runtime_transforms, (gpointer)&transform);
    guint recorded_count = profile->code->stacks->len;

    g_autoptr(Filter) filter = filter_new();
    filter->within = g_strdup("solve");
    filter->excluded = g_strdup("solve");
    g_autoptr(Query) query = made_up_query(profile, filter);
    g_autofree char *stacks = fold(query);
    g_assert_cmpstr(stacks, ==, "main 3\nmain;dot 15\n");

    filter->shows_runtime = TRUE;
    g_autoptr(Query) with_runtime = query_new_like(query, query->metric, filter);
    g_autofree char *whole = fold(with_runtime);
    g_assert_cmpstr(whole, ==, "main;dot 15\nmain;runtime 3\n");
    g_assert_cmpuint(profile->code->stacks->len, ==, recorded_count);
}

static int times_made;

static gpointer make_nothing(const Query *query, gconstpointer key)
{
    g_atomic_int_inc(&times_made);
    g_thread_yield();
    return NULL;
}

static gpointer ask(gpointer query)
{
    return query_cache(query, &times_made, make_nothing, g_free);
}

static void test_a_result_is_made_once_when_first_asked_for(void)
{
    g_autoptr(Profile) profile = make_profile();
    g_autoptr(Query) query = made_up_query(profile, NULL);
    GThread *threads[8];

    for (gsize i = 0; i < G_N_ELEMENTS(threads); i++)
        threads[i] = g_thread_new("ask", ask, query);
    for (gsize i = 0; i < G_N_ELEMENTS(threads); i++)
        g_thread_join(threads[i]);

    g_assert_cmpint(times_made, ==, 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/transforms/exclude", test_excluded_routines_are_charged_to_the_calling_line);
    test_add("/transforms/include", test_no_time_vanishes_with_a_whole_stack_left_out);
    test_add("/transforms/short-names", test_patterns_match_short_names);
    test_add("/transforms/unmatched", test_patterns_that_match_nothing_are_named);
    test_add("/transforms/chain", test_transforms_follow_each_other);
    test_add("/transforms/cache", test_a_result_is_made_once_when_first_asked_for);
    return g_test_run();
}
