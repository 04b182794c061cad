/* The rules of the architecture, which no compiler checks. */

#include "support/harness.h"

#define IN_SOURCE "cd \"$VPROF_SOURCE\" && "

/* grep's status is 1 when it finds nothing, which here is the wish. */
static void assert_nothing_printed(const char *command)
{
    g_autoptr(Outcome) outcome = shell(IN_SOURCE "%s", command);
    g_assert_cmpstr(outcome->errors, ==, "");
    g_assert_cmpstr(outcome->output, ==, "");
}

static void assert_includes_only(const char *folder, const char *allowed)
{
    g_autofree char *command =
        g_strdup_printf("grep -rE '#include \".*/' src/%s | grep -vE '#include \"(%s/|%s)'", folder,
                        folder, allowed);
    assert_nothing_printed(command);
}

static void test_includes_point_up_the_layers(void)
{
    static const char *const layers[][2] = {
        {"format", "format/"},
        {"events", "format/"},
        {"model", "format/escape"},
        {"import", "(format|model)/"},
        {"binary", "model/"},
        {"query", "model/"},
        {"present", "(model|query)/"},
        {"features", "(model|binary|query|present)/"},
        {"export", "(model|query|present|features)/"},
        {"load", "(format|model|import|binary|query|features)/"},
        {"apps/command", "(model|query|present|features|load)/"},
        {"apps/vmon", "(format|events|model|apps/command)/"},
        {"apps/cprof", "(model|query|present|features|export|load|apps/command)/"},
        {"apps/merge", "(format|model|import|load|apps/command)/"},
        {"apps/vprof", "(model|query|present|features|load|apps/command)/"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(layers); i++)
        assert_includes_only(layers[i][0], layers[i][1]);
}

static void test_collectors_stand_on_the_runtime(void)
{
    static const char *const layers[][2] = {
        {"collect/runtime", "format/"},
        {"collect/wrappers", "(format|collect/runtime)/"},
        {"collect/stack", "(format|collect/runtime)/"},
        {"collect/openmp", "collect/(runtime|stack|calls)/"},
        {"collect/triggers", "(format|events|collect/(runtime|stack))/"},
        {"collect/cpu", "(format|events|collect/(runtime|stack))/"},
        {"collect/blocked", "(format|collect/(runtime|stack))/"},
        {"collect/monitor", "(format|collect/runtime)/"},
        {"collect/io", "(format|collect/runtime)/"},
        {"collect/calls", "(format|collect/(runtime|stack))/"},
        {"collect/python", "(format|collect/(runtime|stack))/"},
        {"collect/generated", "(format|collect/runtime)/"},
        {"collect/blocks", "(format|collect/runtime)/"},
        {"collect/api", "collect/(runtime|blocks)/"},
        {"collect/mpi", "(format|collect/(runtime|stack))/"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(layers); i++)
        assert_includes_only(layers[i][0], layers[i][1]);
}

/* From outside, a feature is reached only by the header that has the name of its folder. */
static void test_features_keep_to_themselves(void)
{
    assert_nothing_printed("grep -rE '#include \"features/.*/' src |"
                           " grep -vE '^src/(features/[a-z]+/).*#include \"\\1|#include "
                           "\"features/([a-z]+)/\\2\\.h\"'");

    /* The programs open these two by name. Any other can be deleted, with what stands on it. */
    assert_nothing_printed("grep -rE '#include \"features/.*/' src |"
                           " grep -vE '^src/features/|#include \"features/(summary|source)/'");
}

/* A module is a header and its source. */
static void test_no_circle_of_includes(void)
{
    assert_nothing_printed("cd src && grep -roE '#include \"[^\"]+/[^\"]+\\.h\"' * |"
                           " sed -E 's/\\.[ch]:#include \"/ /; s/\\.h\"//' | tsort > /dev/null");
}

static void test_folders_stay_small(void)
{
    assert_nothing_printed("find src -name '*.[ch]' | sed 's/..$//' | sort -u | xargs dirname |"
                           " sort | uniq -c | awk '$1 > 25'");
}

static void test_no_code_asks_which_metric_it_has(void)
{
    assert_nothing_printed("grep -rlE '\"(PROF|FLOW)\"' src/query src/present src/features"
                           " src/export src/load src/apps/cprof");
}

static void test_only_the_window_uses_gtk(void)
{
    assert_nothing_printed(
        "grep -rlE '#include <(gtk|gdk|adwaita)' src | grep -v ^src/apps/vprof/");
}

static void test_collectors_need_only_libc(void)
{
    g_autofree char *needed = shell_output(
        "objdump -p \"$VPROF_BUILD\"/src/collect/*.so |"
        " awk '$1 == \"NEEDED\" && $2 !~ /^ld-|^libdl|^libpthread/ {print $2}' | uniq");
    g_assert_cmpstr(needed, ==, "libc.so.6\n");
}

/* Anything else could clash with a name in the program. */
static void test_collectors_export_only_wrappers_and_their_interface(void)
{
    assert_nothing_printed(
        "names() { nm -g --defined-only --format=just-symbols \"$@\" | sed 's/@.*//'; };"
        " cd \"$VPROF_BUILD\"/src/collect;"
        " comm -23 <({ names -D *.so; names libvmon.a; } | sort -u)"
        " <(names -D $(gcc -print-file-name=libc.so.6) $(gcc -print-file-name=libgomp.so)"
        " $(gcc -print-file-name=libstdc++.so) $(clang -print-file-name=libomp.so.5) |"
        " sort -u) | grep -viE '^(vmon_|p?mpix?_|pfm_|ompt_start_tool$|__gmon_start__$)'");
}

/* From a static library the linker takes the first of two, and says nothing. */
static void test_no_function_is_defined_twice(void)
{
    assert_nothing_printed(
        "cd \"$VPROF_BUILD\"/src && find . -name '*.a' ! -path './collect/*' |"
        " xargs nm --defined-only | awk '$2 == \"T\" {print $3}' | sort | uniq -d");
}

static void test_every_file_with_messages_is_translatable(void)
{
    assert_nothing_printed(
        "grep -rlE '\\b(_|N_|ngettext)\\(|translatable=' src ui | grep -vxFf po/POTFILES");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/rules/layers", test_includes_point_up_the_layers);
    test_add("/rules/collector-layers", test_collectors_stand_on_the_runtime);
    test_add("/rules/features", test_features_keep_to_themselves);
    test_add("/rules/circles", test_no_circle_of_includes);
    test_add("/rules/folders", test_folders_stay_small);
    test_add("/rules/metrics", test_no_code_asks_which_metric_it_has);
    test_add("/rules/gtk", test_only_the_window_uses_gtk);
    test_add("/rules/collector-libraries", test_collectors_need_only_libc);
    test_add("/rules/collector-exports", test_collectors_export_only_wrappers_and_their_interface);
    test_add("/rules/definitions", test_no_function_is_defined_twice);
    test_add("/rules/translatable", test_every_file_with_messages_is_translatable);
    return g_test_run();
}
