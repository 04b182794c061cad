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

static void test_includes_point_up_the_layers(void)
{
    static const char *const layers[][2] = {
        {"capture", "capture"},
        {"collect/runtime", "capture|collect/runtime"},
        {"collect/wrappers", "capture|collect/runtime|collect/wrappers"},
        {"events", "capture|events"},
        {"collect/openmp", "collect/runtime|collect/flow|collect/openmp"},
        {"collect/trigger", "capture|events|collect/runtime|collect/trigger"},
        {"collect/sample", "capture|events|collect/runtime|collect/sample"},
        {"collect/procmon", "capture|collect/runtime|collect/procmon"},
        {"collect/io", "capture|collect/runtime|collect/io"},
        {"collect/flow", "capture|collect/runtime|collect/flow"},
        {"collect/blocks", "capture|collect/runtime|collect/blocks"},
        {"collect/api", "collect/runtime|collect/blocks|collect/api"},
        {"collect/mpi", "capture|collect/runtime|collect/mpi"},
        {"model", "model"},
        {"formats", "capture|model|formats"},
        {"symbols", "model|symbols"},
        {"analysis", "model|analysis"},
        {"load", "capture|model|formats|symbols|analysis|load"},
        {"tables", "model|symbols|analysis|tables"},
        {"charts", "model|analysis|charts"},
        {"report", "model|analysis|tables|charts|report"},
        {"command", "model|analysis|load|report|command"},
        {"vmon", "capture|events|model|command|vmon"},
        {"cprof", "model|analysis|load|report|command|cprof"},
        {"merge", "capture|model|formats|load|command|merge"},
        {"vprof", "model|analysis|load|tables|charts|report|command|vprof"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(layers); i++) {
        g_autofree char *command =
            g_strdup_printf("grep -rE '#include \".*/' src/%s | grep -vE '#include \"(%s)/'",
                            layers[i][0], layers[i][1]);
        assert_nothing_printed(command);
    }
}

static void test_only_the_window_uses_gtk(void)
{
    assert_nothing_printed("grep -rlE '#include <(gtk|gdk|adwaita)' src | grep -v ^src/vprof/");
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
        " $(clang -print-file-name=libomp.so.5) |"
        " sort -u) | grep -viE '^(vmon_|p?mpix?_|pfm_|ompt_start_tool$)'");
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
    test_add("/rules/gtk", test_only_the_window_uses_gtk);
    test_add("/rules/collector-libraries", test_collectors_need_only_libc);
    test_add("/rules/collector-exports", test_collectors_export_only_wrappers_and_their_interface);
    test_add("/rules/translatable", test_every_file_with_messages_is_translatable);
    return g_test_run();
}
