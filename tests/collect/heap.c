/* The heap profile of real programs whose amounts are known. */

#include "support/compile.h"
#include "support/made_up.h"
#include "support/view_rows.h"

/* What libc and the loader allocate can draw a few samples. */
#define STRAY_BYTES (MIB / 4)

static Report *report_on(const char *metric)
{
    g_autofree char *arguments = g_strdup_printf("--event %s run", metric);
    return report_of(arguments);
}

static double total_of(Report *report, const char *metric)
{
    return row_number(report_find(report, "events", "name", metric), "total");
}

static void assert_holds(Report *report, const char *function, double mebibytes)
{
    if (report_self(report, function) != mebibytes * MIB)
        g_error("%s has %g MiB, and not %g", function, report_self(report, function) / MIB,
                mebibytes);
}

static void test_a_brief_peak(void)
{
    shell_ok("vmon -o run holder brief-peak");
    g_autoptr(Report) peak = report_on("heap-peak");
    g_autoptr(Report) leaked = report_on("heap-leaked");
    g_autoptr(Report) allocated = report_on("heap-allocated");

    assert_holds(peak, "table", 10);
    assert_holds(peak, "scratch", 30);
    assert_holds(peak, "result", 0);
    assert_holds(leaked, "table", 10);
    assert_holds(leaked, "scratch", 0);
    assert_holds(leaked, "result", 5);
    assert_holds(allocated, "scratch", 90);
    assert_near(total_of(peak, "heap-peak"), 40 * MIB, STRAY_BYTES);
    g_assert_cmpstr(row_text(report_row(peak, "events", 0), "name"), ==, "PROF");
}

static void assert_every_way_counts_once(void)
{
    static const char *const by_size[] = {
        [2] = "by_malloc",   "by_calloc",        "by_realloc",  "by_reallocarray",
        "by_posix_memalign", "by_aligned_alloc", "by_memalign", "by_valloc",
        "by_mmap",           "by_shared_mmap",   "by_mremap",   "with_holes"};
    g_autoptr(Report) report = report_on("heap-leaked");
    double sum = 0;

    for (gsize size = 2; size < G_N_ELEMENTS(by_size); size++) {
        assert_holds(report, by_size[size], (double)size);
        sum += (double)size * MIB;
    }
    assert_near(total_of(report, "heap-leaked"), sum, STRAY_BYTES);
}

static void test_every_way_to_allocate(void)
{
    shell_ok("vmon -o run holder every-way");
    assert_every_way_counts_once();
}

static void assert_every_new_counts_once(void)
{
    g_autoptr(Report) report = report_on("heap-leaked");
    assert_holds(report, "by_new()", 2);
    assert_holds(report, "by_array_new()", 3);
    assert_holds(report, "by_nothrow_new()", 4);
    assert_holds(report, "by_aligned_new()", 5);
    assert_holds(report, "by_vector()", 6);
    assert_holds(report, "deleting()", 0);
    assert_near(report_self(report, "by_small_news()") / MIB, 20, 2);
    assert_near(total_of(report, "heap-leaked") / MIB, 47, 2.5);
}

static void test_cpp(void)
{
    shell_ok("g++ -g -O2 " PROGRAMS "holder.cpp -o program && vmon -o run ./program");
    assert_every_new_counts_once();
}

static void test_fortran(void)
{
    shell_ok("gfortran -g -O2 " PROGRAMS "holder.f90 -o program && vmon -o run ./program");
    g_autoptr(Report) peak = report_on("heap-peak");
    g_autoptr(Report) leaked = report_on("heap-leaked");

    g_assert_cmpfloat(row_number(report_row(peak, "lines", 0), "line"), ==, 7);
    g_assert_cmpfloat(row_number(report_row(peak, "lines", 0), "self"), ==, 8 * MIB);
    g_assert_cmpfloat(row_number(report_row(peak, "lines", 1), "line"), ==, 13);
    g_assert_cmpfloat(row_number(report_row(peak, "lines", 1), "self"), ==, 4 * MIB);
    assert_near(total_of(leaked, "heap-leaked"), 8 * MIB, STRAY_BYTES);
}

static void check_allocator(const char *library)
{
    g_autofree char *path = shell_output("gcc -print-file-name=%s", library);
    if (*path != '/') {
        test_skip("%s is not installed", library);
        return;
    }

    shell_ok("LD_PRELOAD=%s vmon -o run holder every-way", library);
    assert_every_way_counts_once();

    shell_ok("rm -r run; g++ -g -O2 " PROGRAMS "holder.cpp -l:%s -o program &&"
             " vmon -o run ./program",
             library);
    assert_every_new_counts_once();
}

static void test_jemalloc(void)
{
    check_allocator("libjemalloc.so.2");
}

static void test_tcmalloc(void)
{
    check_allocator("libtcmalloc_minimal.so.4");
}

static void test_a_plugin_keeps_its_own_new(void)
{
    shell_ok("g++ -g -O2 -shared -fPIC -DWITH_OWN_NEW " PROGRAMS "holder.cpp -o plugin.so");
    g_autofree char *alone = shell_output("holder plugin");
    g_autofree char *recorded = shell_output("vmon -o run holder plugin");
    assert_contains(alone, "own new");
    g_assert_cmpstr(recorded, ==, alone);

    g_autoptr(Report) report = report_on("heap-leaked");
    assert_holds(report, "by_new()", 2);
}

static void test_constructors_of_libraries(void)
{
    shell_ok("g++ -g -O2 -shared -fPIC " PROGRAMS "holder.cpp -o libearly.so &&"
             " g++ -L. -learly -Wl,-rpath,\"$PWD\" -o program && vmon -o run ./program");
    assert_every_new_counts_once();
}

static void test_small_blocks_are_estimated(void)
{
    static const struct {
        const char *owner;
        double bytes;
    } truths[] = {{"node", 24e6}, {"row", 20e6}, {"tile", 10e6}};

    shell_ok("vmon -o run holder small-blocks");
    g_autoptr(Report) report = report_of("--view heap run");

    for (gsize i = 0; i < G_N_ELEMENTS(truths); i++) {
        JsonObject *row = view_row(report, "routine", truths[i].owner);

        /* The stated error is two standard deviations, so this is five. */
        assert_near(row_number(row, "live"), truths[i].bytes, 2.5 * row_number(row, "error"));
        g_assert_cmpfloat(row_number(row, "error"), <, 0.5 * truths[i].bytes);
    }
    JsonObject *temporary = view_row(report, "routine", "temporary");
    assert_near(row_number(temporary, "allocations") / 500000, 1, 0.25);
    g_assert_cmpfloat(row_number(temporary, "leaked"), ==, 0);

    /* The error that is stated for every figure covers each owner's. */
    g_autofree char *mebibytes = shell_output(
        "cprof --event heap-allocated run | sed -n 's/.*accurate to \\([0-9.]*\\) MiB.*/\\1/p'");
    g_assert_cmpfloat(g_ascii_strtod(mebibytes, NULL) * (1 << 20), >,
                      row_number(view_row(report, "routine", "node"), "error"));
}

/* A thread that loses its CPU just while it holds a sampled temporary does make a peak of it. */
static void test_temporaries_make_no_peak(void)
{
    guint true_peaks = 0;
    for (int i = 0; i < 5; i++) {
        shell_ok("rm -rf run; vmon -o run holder table-and-temporaries");
        g_autoptr(Report) report = report_on("heap-peak");
        true_peaks += total_of(report, "heap-peak") < 10 * MIB + STRAY_BYTES;
    }
    g_assert_cmpuint(true_peaks, >=, 3);
}

static void test_samples_go_to_blocks_that_stay(void)
{
    shell_ok("vmon -o run holder few-among-many");
    g_autoptr(Report) report = report_of("--view heap run");

    assert_near(row_number(view_row(report, "routine", "tile"), "leaked"), 20e6, 0.2e6);
    assert_near(row_number(view_row(report, "routine", "workspace"), "allocated"), 400e3 * 8192,
                10e6);
}

static void test_threads_signals_and_forks(void)
{
    shell_ok("timeout -s KILL 60 vmon -o run holder storm");
    g_autoptr(Report) report = report_on("heap-leaked");

    g_assert_cmpuint(report_count(report, "processes"), ==, 11);
    assert_holds(report, "of_thread", 12);
    assert_holds(report, "pass_blocks_on", 0);
    assert_holds(report, "allocate_in_handler", 0);
}

static void test_fork_and_exec(void)
{
    shell_ok("vmon -o run holder fork-and-exec");
    g_autoptr(Report) peak = report_on("heap-peak");
    g_autoptr(Report) leaked = report_on("heap-leaked");

    assert_holds(peak, "table", 10);
    assert_holds(peak, "scratch", 30);
    assert_holds(peak, "of_child", 7);
    assert_holds(peak, "result", 0);
    assert_holds(leaked, "table", 0);
    assert_holds(leaked, "scratch", 0);
    assert_holds(leaked, "of_child", 7);
    assert_holds(leaked, "result", 5);
}

static void test_the_end_is_where_exit_begins(void)
{
    static const char *const scenes[] = {"exit-handler", "calling-exit"};

    for (gsize i = 0; i < G_N_ELEMENTS(scenes); i++) {
        shell_ok("rm -rf run; vmon -o run holder %s", scenes[i]);
        g_autoptr(Report) peak = report_on("heap-peak");
        g_autoptr(Report) leaked = report_on("heap-leaked");
        assert_holds(leaked, "table", 10);
        assert_holds(peak, "scratch", 30);
        assert_holds(peak, "table", 0);
    }
}

static void test_failed_allocations(void)
{
    shell_ok("vmon -o run holder failing");
    g_autoptr(Report) report = report_on("heap-leaked");
    assert_near(total_of(report, "heap-leaked"), 10 * MIB, STRAY_BYTES);
    assert_near(total_of(report, "heap-peak"), 15 * MIB, STRAY_BYTES);
}

static void test_a_killed_job(void)
{
    g_autoptr(Outcome) outcome = shell("vmon -o run holder killed");
    g_assert_cmpint(outcome->status, ==, 128 + SIGKILL);

    g_autoptr(Report) report = report_on("heap-peak");
    assert_holds(report, "last_straw", 64);
    g_assert_cmpstr(row_text(report_row(report, "findings", 0), "kind"), ==, "memory-peak");
    g_assert_cmpstr(row_text(report_row(report, "findings", 0), "function"), ==, "last_straw");
    assert_contains(row_text(report_row(report, "findings", 0), "text"), "was killed");
}

static void assert_no_heap_profile(void)
{
    g_autoptr(Report) report = report_of("run");
    g_assert_nonnull(report_find(report, "events", "name", "PROF"));
    g_assert_null(report_find(report, "events", "name", "heap-peak"));
}

static void test_turned_off(void)
{
    shell_ok("vmon --no-heap -o run holder fork-and-exec");
    assert_no_heap_profile();
}

static void test_sanitizers_keep_their_heap(void)
{
    static const char *const sanitizers[] = {"address", "thread", "leak"};

    for (gsize i = 0; i < G_N_ELEMENTS(sanitizers); i++) {
        shell_ok("rm -rf run; g++ -g -O1 -fsanitize=%s " PROGRAMS "holder.cpp -o program &&"
                 " LSAN_OPTIONS=detect_leaks=0 vmon -o run ./program",
                 sanitizers[i]);
        assert_no_heap_profile();
    }
}

static void test_merging_keeps_the_profile(void)
{
    shell_ok("vmon -o run holder fork-and-exec && cprof-merge -o merged.vmon run");
    g_autofree char *before = shell_output("cprof --view heap --format csv run");
    g_autofree char *after = shell_output("cprof --view heap --format csv merged.vmon");
    assert_contains(before, "of_child");
    g_assert_cmpstr(after, ==, before);
}

static void test_condensing_keeps_the_totals(void)
{
    shell_ok("vmon -o run holder freeing-later && export VPROF_DETAIL_MIB=0.0001 &&"
             " cprof-merge -o merged.vmon run");
    g_autofree char *before = shell_output("cprof --view heap --format csv run");
    g_autofree char *after = shell_output("cprof --view heap --format csv merged.vmon");
    g_autoptr(Report) report = report_of("merged.vmon");

    g_assert_nonnull(report_find(report, "warnings", "kind", "summed-samples"));
    assert_contains(before, "log_event");
    g_assert_cmpstr(after, ==, before);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/heap/brief-peak", test_a_brief_peak);
    test_add("/heap/every-way", test_every_way_to_allocate);
    test_add("/heap/cpp", test_cpp);
    test_add("/heap/fortran", test_fortran);
    test_add("/heap/jemalloc", test_jemalloc);
    test_add("/heap/tcmalloc", test_tcmalloc);
    test_add("/heap/plugin", test_a_plugin_keeps_its_own_new);
    test_add("/heap/constructors", test_constructors_of_libraries);
    test_add("/heap/small-blocks", test_small_blocks_are_estimated);
    test_add("/heap/temporaries", test_temporaries_make_no_peak);
    test_add("/heap/few-among-many", test_samples_go_to_blocks_that_stay);
    test_add("/heap/storm", test_threads_signals_and_forks);
    test_add("/heap/fork-and-exec", test_fork_and_exec);
    test_add("/heap/exit", test_the_end_is_where_exit_begins);
    test_add("/heap/failures", test_failed_allocations);
    test_add("/heap/killed", test_a_killed_job);
    test_add("/heap/off", test_turned_off);
    test_add("/heap/sanitizers", test_sanitizers_keep_their_heap);
    test_add("/heap/merge", test_merging_keeps_the_profile);
    test_add("/heap/condensed", test_condensing_keeps_the_totals);
    return g_test_run();
}
