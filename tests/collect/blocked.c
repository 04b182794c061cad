/* The stacks and causes of blocked threads. The program also checks that no wait ends early. */

#include "support/compile.h"
#include "support/json_report.h"

/* The kernel is late to wake a thread, and a look can be late for the start and the end. */
#define SLACK 0.06

typedef struct {
    const char *function;
    const char *reason;
    const char *name; /* The end of it, or NULL. */
} Expected;

static const Expected every_kind[] = {
    {"in_sleep", "Sleep"},
    {"in_bare_call", "Sleep"},
    {"in_select", "Sleep"},
    {"in_epoll", "Poll"},
    {"in_signal_wait", "Signal"},
    {"in_condition", "Condition", "queue_filled"},
    {"in_semaphore", "Condition", "permits"},
    {"in_socket", "Socket"},
    {"in_pipe", "Pipe or terminal"},
    {"in_file_lock", "File", "/shared, \"file\".dat"},
    {"in_join", "End of a thread"},
    {"in_child_wait", "Child process"},
};

/* A row of the view's first table. */
static JsonObject *find_wait(Report *report, const char *waiter, const char *reason)
{
    JsonArray *rows = json_object_get_array_member(report_row(report, "tables", 0), "rows");
    for (guint i = 0; i < json_array_get_length(rows); i++) {
        JsonObject *row = json_array_get_object_element(rows, i);
        if (g_strcmp0(row_text(row, "waiter"), waiter) == 0 &&
            strcmp(row_text(row, "reason"), reason) == 0)
            return row;
    }
    g_error("no wait of %s for the reason %s", waiter, reason);
}

static void test_each_wait_has_its_reason_and_name(void)
{
    g_autofree char *address = shell_output("vmon -o run waits every-kind");
    g_autoptr(Report) report = report_of("--view waiting run");

    for (gsize i = 0; i < G_N_ELEMENTS(every_kind); i++) {
        JsonObject *row = find_wait(report, every_kind[i].function, every_kind[i].reason);
        if (every_kind[i].name != NULL)
            g_assert_true(g_str_has_suffix(row_text(row, "name"), every_kind[i].name));
    }
    g_assert_cmpstr(row_text(find_wait(report, "in_socket", "Socket"), "name"), ==,
                    g_strchomp(address));
}

static void assert_stacks_are_whole(const char *flags)
{
    shell_ok("gcc -g %s -D_GNU_SOURCE -pthread " PROGRAMS
             "waits.c && vmon -o run ./a.out every-kind",
             flags);
    g_autofree char *folded = shell_output("cprof --event blocked --format folded run");
    g_assert_null(strstr(folded, "[truncated]"));

    for (gsize i = 0; i < G_N_ELEMENTS(every_kind); i++) {
        shell_ok("cprof --event blocked --format folded run | grep ';%s;' | grep -c . &&"
                 " ! cprof --event blocked --format folded run | grep ';%s;' |"
                 " grep -v '^_start;.*;main;run_scenario;every_kind;dispatch;%s;'",
                 every_kind[i].function, every_kind[i].function, every_kind[i].function);
    }
}

static void test_stacks_without_optimisation(void)
{
    assert_stacks_are_whole("-O0");
}

static void test_stacks_with_frame_pointers(void)
{
    assert_stacks_are_whole("-O2 -fno-omit-frame-pointer");
}

static void test_a_lock_has_its_symbol_waiter_and_holder(void)
{
    g_autoptr(Report) report = report_of_recording("waits contended");
    JsonObject *lock = report_row(report, "locks", 0);
    g_assert_cmpstr(row_text(lock, "name"), ==, "table_lock");
    g_assert_cmpstr(row_text(lock, "waiter"), ==, "insert");
    g_assert_cmpstr(row_text(lock, "holder"), ==, "update_table");
}

static void test_a_holder_that_is_blocked(void)
{
    static const char *const cases[][3] = {
        {"waits sleeping-holder", "[unnamed lock]", "save"},
        {"waits readers-and-writer", "index_lock", "use_index"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Report) report = report_of_recording(cases[i][0]);
        JsonObject *lock = report_row(report, "locks", 0);
        g_assert_cmpstr(row_text(lock, "name"), ==, cases[i][1]);
        g_assert_cmpstr(row_text(lock, "waiter"), ==, cases[i][2]);
        g_assert_cmpstr(row_text(lock, "holder"), ==, "save_table");
    }
}

static void test_a_lock_of_cpp_keeps_its_name_without_the_program(void)
{
    write_file("a.cpp", "#include <chrono>\n#include <mutex>\n#include <thread>\n"
                        "namespace store { struct { int size; std::mutex guard; } cache; }\n"
                        "__attribute__((noinline)) void fill() {\n"
                        "    std::lock_guard<std::mutex> held(store::cache.guard);\n"
                        "    std::this_thread::sleep_for(std::chrono::milliseconds(200));\n"
                        "}\n"
                        "int main() { std::thread other(fill); fill(); other.join(); }\n");
    shell_ok("g++ -g -pthread a.cpp && vmon -o run ./a.out && rm a.out");

    g_autoptr(Report) report = report_of("run");
    JsonObject *lock = report_row(report, "locks", 0);
    g_assert_cmpstr(row_text(lock, "name"), ==, "store::cache");
    g_assert_cmpstr(row_text(lock, "waiter"), ==, "fill()");
    g_assert_cmpstr(row_text(lock, "holder"), ==, "fill()");
}

static double blocked_in(const char *arguments, const char *function)
{
    g_autofree char *all = g_strconcat("--event blocked ", arguments, NULL);
    g_autoptr(Report) report = report_of(all);
    return report_total(report, function);
}

static void test_many_threads_with_few_descriptors(void)
{
    shell_ok("ulimit -n 64 && vmon -o run waits sleepers 1.5");
    assert_near(blocked_in("run", "sleep_long") / 512, 1.5, 0.15);
}

static void test_a_killed_process_keeps_its_wait(void)
{
    shell_ok("vmon -o run timeout -s KILL --foreground 2 waits one-sleeper 30; test $? = 137");
    assert_near(blocked_in("run", "sleep_long"), 1.5, 0.6);
}

static void test_waits_go_on_after_exec_and_merging(void)
{
    shell_ok("vmon -o run sh -c 'read -r line < /dev/null; exec waits one-sleeper 0.5'");
    shell_ok("cprof-merge -o job.vmon run");
    assert_near(blocked_in("run", "sleep_long"), 0.5, SLACK);
    g_assert_cmpfloat(blocked_in("job.vmon", "sleep_long"), ==, blocked_in("run", "sleep_long"));
}

static void test_a_pause_leaves_its_waits_out(void)
{
    write_file("a.c", "#include \"vmon.h\"\n#include <unistd.h>\n"
                      "void unwanted(void) { usleep(400000); }\n"
                      "void wanted(void) { usleep(400000); }\n"
                      "int main(void) { vmon_pause(); unwanted(); vmon_resume(); wanted(); }\n");
    shell_ok(
        "gcc -g a.c -I\"$VPROF_SOURCE\"/src/collect/api -L\"$VPROF_BUILD\"/src/collect -lvmon &&"
        " vmon -o run ./a.out");
    assert_near(blocked_in("run", "wanted"), 0.4, 2 * SLACK);
    assert_near(blocked_in("run", "main"), blocked_in("run", "wanted"), SLACK);
}

static void test_it_can_be_turned_off(void)
{
    shell_ok("vmon --no-blocked -o run waits one-sleeper 0.2");
    g_autoptr(Report) report = report_of("run");
    g_assert_null(report_find(report, "events", "name", "blocked"));
    g_assert_true(
        json_object_get_null_member(report_find(report, "budget", "kind", "sleep"), "share"));
    g_assert_cmpfloat(row_number(report_find(report, "budget", "kind", "unknown"), "seconds"), >,
                      0.15);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/blocked/reasons", test_each_wait_has_its_reason_and_name);
    test_add("/blocked/unoptimised", test_stacks_without_optimisation);
    test_add("/blocked/frame-pointers", test_stacks_with_frame_pointers);
    test_add("/blocked/lock", test_a_lock_has_its_symbol_waiter_and_holder);
    test_add("/blocked/blocked-holder", test_a_holder_that_is_blocked);
    test_add("/blocked/cpp-lock", test_a_lock_of_cpp_keeps_its_name_without_the_program);
    test_add("/blocked/many-threads", test_many_threads_with_few_descriptors);
    test_add("/blocked/killed", test_a_killed_process_keeps_its_wait);
    test_add("/blocked/exec-and-merge", test_waits_go_on_after_exec_and_merging);
    test_add("/blocked/pause", test_a_pause_leaves_its_waits_out);
    test_add("/blocked/off", test_it_can_be_turned_off);
    return g_test_run();
}
