/* libprocmon.so on its own, with PROCMON's settings. */

#include "support/json_report.h"

#include <sys/resource.h>

#define PRELOAD "LD_PRELOAD=\"$VPROF_BUILD\"/src/collect/libprocmon.so "

/* A process that lives until it has printed three rows, however busy the machine is. It starts no
 * other, which would have a file too. */
#define UNTIL_THREE_ROWS                                                                           \
    "bash -c 'until [[ ${rows[2]-} ]]; do rows=(); while read -r row; do"                          \
    " [[ $row == [0-9]* ]] && rows+=(x); done < procmon_*_$$.txt; done 2> /dev/null'"

static guint count_rows(void)
{
    g_autofree char *rows = shell_output("grep -h '^[0-9]' procmon_*.txt");
    return count_lines(rows);
}

static guint count_samples(void)
{
    g_autofree char *count = shell_output("sed -n 's/^# samples: //p' procmon_*.txt");
    return g_ascii_strtoull(count, NULL, 10);
}

static void test_default_is_a_summary(void)
{
    g_autoptr(Outcome) outcome = shell(PRELOAD "awkward sleeps");
    g_assert_cmpint(outcome->status, ==, 0);
    g_assert_cmpstr(outcome->errors, ==, "");
    g_assert_cmpuint(count_rows(), ==, 1);
    g_assert_cmpuint(count_samples(), ==, 2);
    shell_ok("test ! -e vmon.out && ls procmon_$(uname -n)_[0-9]*.txt");

    g_autofree char *text = shell_output("cprof --view memory .");
    assert_contains(text, "PROCMON_INTERVAL=1");
    assert_contains(text, "awkward (pid ");
}

static void test_every_nth_sample_is_printed(void)
{
    shell_ok("PROCMON_TIME=10 PROCMON_INTERVAL=4 " PRELOAD UNTIL_THREE_ROWS);
    guint samples = count_samples();

    g_assert_cmpuint(samples, >, 8);
    g_assert_cmpuint(count_rows(), ==, (samples - 1 + 3) / 4 + 1);
}

static void test_summary_has_the_peaks_of_all_samples(void)
{
    shell_ok("OMPI_COMM_WORLD_RANK=3 PROCMON_TIME=10 " PRELOAD "growth");
    g_autoptr(Report) report = report_of(".");

    g_assert_cmpuint(count_rows(), ==, 1);
    g_assert_cmpfloat(row_number(report_row(report, "processes", 0), "rank"), ==, 3);
    assert_near(row_number(report_row(report, "processes", 0), "peak_rss_bytes") / (1 << 20), 22,
                3);
}

/* With an hour between samples, there is only one at the start and one at the end. */
static void test_short_processes_are_deleted(void)
{
    shell_ok("PROCMON_DIR=kept PROCMON_TIME=3600000 PROCMON_MIN=2 " PRELOAD "/bin/true &&"
             " PROCMON_DIR=deleted PROCMON_TIME=3600000 PROCMON_MIN=3 " PRELOAD "/bin/true");
    g_autofree char *files = shell_output("find . -name 'procmon_*' -printf '%%h\\n'");
    g_assert_cmpstr(files, ==, "./kept\n");

    shell_ok("PROCMON_TIME=10 PROCMON_INTERVAL=1 PROCMON_MIN=3 " PRELOAD UNTIL_THREE_ROWS);
    g_assert_cmpuint(count_samples(), >=, 3);
}

static void assert_one_warning(const char *setting, const char *part)
{
    g_autoptr(Outcome) outcome =
        shell("%s " PRELOAD "bash -c '/bin/true; /bin/true; exit 5'", setting);
    g_assert_cmpint(outcome->status, ==, 5);
    g_assert_cmpuint(count_lines(outcome->errors), ==, 1);
    assert_contains(outcome->errors, part);
}

static void test_trouble_gets_one_warning(void)
{
    assert_one_warning("PROCMON_TIME=soon", "PROCMON_TIME=soon");
    assert_one_warning("PROCMON_INTERVAL=-2", "PROCMON_INTERVAL=-2");
    assert_one_warning("PROCMON_MIN=1.5", "PROCMON_MIN=1.5");
    assert_one_warning("PROCMON_DIR=/dev/null/out", "cannot write /dev/null/out/procmon_");
}

static void test_rows_survive_a_kill(void)
{
    g_autoptr(Outcome) outcome =
        shell("PROCMON_TIME=100 PROCMON_INTERVAL=1 " PRELOAD "awkward is-killed");
    g_autoptr(Report) report = report_of(".");

    g_assert_cmpint(outcome->status, ==, 128 + SIGKILL);
    g_assert_cmpfloat(report_kernel_seconds(report), >, 1.5);
    g_assert_nonnull(report_find(report, "warnings", "kind", "incomplete"));
}

static double reaped_seconds(void)
{
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static void test_cpu_total_matches_getrusage(void)
{
    double before = reaped_seconds();
    shell_ok(PRELOAD "exec shapes forks");
    double counted = reaped_seconds() - before;

    g_autoptr(Report) report = report_of(".");
    g_assert_cmpuint(report_count(report, "processes"), ==, 3);
    assert_near(report_kernel_seconds(report) / counted, 1, 0.02);
}

static void test_a_childs_io_counts_once(void)
{
    shell_ok(PRELOAD "bash -c '{ head -c 30000000 /dev/zero; head -c 20000000 /dev/zero; echo -n "
                     "1234; } > /dev/null'");
    g_autofree char *written = shell_output("cprof --view job --format csv . | cut -d, -f1,8");

    assert_contains(written, "head,50000000\n");
    assert_contains(written, "bash,4\n");
}

/* From inside and from outside, where a child that is not reaped yet is a zombie. */
static void test_totals_never_fall(void)
{
    write_file("job.py", "import os, time\n"
                         "for i in range(3):\n"
                         "    if os.fork() == 0:\n"
                         "        time.sleep(0.2 * (i + 1))\n"
                         "        os.write(os.open('/dev/null', os.O_WRONLY), bytes(50000000))\n"
                         "        os._exit(0)\n"
                         "time.sleep(1)\n"
                         "for i in range(3): os.wait(); time.sleep(0.1)\n");
    shell_ok("vmon -o inside python3 job.py && { python3 job.py & vmon -o outside --attach $!; }");

    g_autofree char *falls = shell_output(
        "awk -F'\\t' 'FNR == 1 {delete last} /^time/ {split($0, names)} /^[0-9]/ {"
        "    for (i in names) {"
        "        if (names[i] ~ /^(user|system|read|write)/) {seen++; falls += $i < last[i]}"
        "        falls += names[i] ~ /^rss/ && $i == 0; last[i] = $i"
        "    }"
        "} END {print (seen > 0 ? falls : \"no totals\")}' {inside,outside}/procmon_*");
    g_assert_cmpstr(falls, ==, "0\n");
}

/* The worker shares its one processor with three busy loops, while the main thread sleeps. */
static void test_crowded_worker_is_not_taken_to_sleep(void)
{
    g_autoptr(Outcome) outcome =
        shell("taskset -pc $(awk '{print $39}' /proc/$$/stat) $$ || exit;"
              " for i in 1 2 3; do timeout 100 sh -c 'while :; do :; done' & loops+=($!); done;"
              " vmon -o inside shapes unseen-end; shapes unseen-end & vmon -o outside --attach $!;"
              " kill ${loops[@]}");
    g_assert_cmpint(outcome->status, ==, 0);

    g_autofree char *inside = shell_output("cprof --view job inside");
    g_autofree char *outside = shell_output("cprof --view job outside");
    assert_contains(inside, "CPU-bound");
    assert_contains(outside, "CPU-bound");
}

static void test_ended_threads_io_outlasts_a_reaped_child(void)
{
    shell_ok(PRELOAD "traffic threads-and-child");
    g_autofree char *written = shell_output("cprof --view job --format csv . | cut -d, -f1,8");
    assert_contains(written, "traffic,40000\n");
}

static void test_children_elsewhere_share_the_folder(void)
{
    shell_ok("mkdir sub && PROCMON_DIR=out " PRELOAD "bash -c 'cd sub; /bin/true; :'");
    g_autoptr(Report) report = report_of("out");
    g_assert_cmpuint(report_count(report, "processes"), ==, 2);

    g_autofree char *job = shell_output("cprof --view job out");
    assert_contains(job, "peaked at the same time");
    g_assert_null(strstr(job, "-seconds"));
}

static void test_with_vmon_there_is_one_monitor(void)
{
    shell_ok("vmon -o run env "
             "LD_PRELOAD=\"$VPROF_BUILD\"/src/collect/libprocmon.so:\"$VPROF_BUILD\"/src/collect/"
             "libvmon.so shares 0.2");
    g_autofree char *ends = shell_output("grep -rh '^# exit status' .");
    g_assert_cmpuint(count_lines(ends), ==, 1);
}

static void test_a_table_for_other_tools(void)
{
    shell_ok("PROCMON_TIME=20 PROCMON_INTERVAL=1 " PRELOAD "env shares 0.2");
    g_autofree char *widths = shell_output("grep -v '^#' procmon_*.txt | awk '{print NF}' | uniq");
    g_autofree char *headings = shell_output("grep -v '^[#0-9]' procmon_*.txt");

    g_assert_cmpuint(count_lines(widths), ==, 1);
    g_assert_cmpuint(count_lines(headings), ==, 1);
}

/* The least of the four, since a busy machine only ever adds to it. */
static double least_in(const char *path)
{
    g_autofree char *sorted = shell_output("sort -g %s", path);
    g_assert_cmpuint(count_lines(sorted), ==, 4);
    return g_ascii_strtod(sorted, NULL);
}

/* Reading /proc/self/smaps_rollup, say, would take many times as long. */
static void test_many_mappings_cost_nothing(void)
{
    shell_ok("vmon -o run bash -c 'for i in {1..4}; do for n in few many; do"
             " awkward has-$n-mappings >> $n & done; done; wait'");
    g_assert_cmpfloat(least_in("many"), >, 0);
    g_assert_cmpfloat(least_in("many"), <, 3 * least_in("few"));
}

static void test_user_in_many_groups(void)
{
    g_autoptr(Outcome) probe = shell("setpriv --groups 1000000000 true");
    if (probe->status != 0) {
        g_test_skip("only root can choose its groups");
        return;
    }

    shell_ok("setpriv --groups $(seq -s, 1000000000 1000002000) vmon -o run lives works");
    g_autoptr(Report) report = report_of("run");
    g_assert_cmpfloat(row_number(report_row(report, "processes", 0), "peak_rss_bytes"), >, 1e5);
}

/* The kernel puts it in /proc/PID/stat as it is. */
static void test_name_that_looks_like_fields(void)
{
    shell_ok(
        "name=$'a) Z 1 (\\n) 2'; cp \"$(which lives)\" \"$name\"; vmon -o run \"./$name\" works");
    g_autoptr(Report) report = report_of("run");
    assert_near(report_kernel_seconds(report), 0.2, 0.05);
    report_assert_no_warnings(report);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/procmon/default", test_default_is_a_summary);
    test_add("/procmon/interval", test_every_nth_sample_is_printed);
    test_add("/procmon/peaks", test_summary_has_the_peaks_of_all_samples);
    test_add("/procmon/minimum", test_short_processes_are_deleted);
    test_add("/procmon/warnings", test_trouble_gets_one_warning);
    test_add("/procmon/killed", test_rows_survive_a_kill);
    test_add("/procmon/cpu-total", test_cpu_total_matches_getrusage);
    test_add("/procmon/childs-io", test_a_childs_io_counts_once);
    test_add("/procmon/ended-threads-io", test_ended_threads_io_outlasts_a_reaped_child);
    test_add("/procmon/relative-folder", test_children_elsewhere_share_the_folder);
    test_add("/procmon/with-vmon", test_with_vmon_there_is_one_monitor);
    test_add("/procmon/plain-table", test_a_table_for_other_tools);
    test_add("/procmon/many-mappings", test_many_mappings_cost_nothing);
    test_add("/procmon/many-groups", test_user_in_many_groups);
    test_add("/procmon/odd-name", test_name_that_looks_like_fields);
    test_add("/procmon/never-fall", test_totals_never_fall);
    test_add("/procmon/crowded-worker", test_crowded_worker_is_not_taken_to_sleep);
    return g_test_run();
}
