/* What a run has lost is a warning, and never a finding. */

#include "support/features.h"
#include "support/json_report.h"
#include "support/mpi.h"

#include <signal.h>

#define VMON "ulimit -c 0; vmon --no-names -o run "

static const char *warning_of(Report *report, const char *kind)
{
    JsonObject *warning = report_find(report, "warnings", "kind", kind);
    g_assert_nonnull(warning);
    return row_text(warning, "text");
}

static void record_ranks(int count, const char *command)
{
    shell_ok("for ((rank = 0; rank < %d; rank++)); do PMI_JOBID=1 PMI_SIZE=%d PMI_RANK=$rank"
             " vmon --no-names -o run %s & done; wait",
             count, count, command);
}

static void assert_loss(const char *change, const char *kind, const char *text)
{
    shell_ok("rm -rf changed && cp -r run changed && cd changed && %s", change);
    g_autoptr(Report) report = report_of("changed");
    assert_contains(warning_of(report, kind), text);
    g_assert_null(report_find(report, "findings", "kind", "imbalance"));
}

static void test_a_lost_rank_is_no_imbalance(void)
{
    record_ranks(2, "shares 0.4");
    assert_loss("rm vmon.out.0", "missing-samples", "rank 0 is left out");
    assert_loss("rm vmon.out.1 $(grep -lx '# rank: 1' procmon*)", "missing-ranks",
                "rank 1 of the job's 2 is not");
    assert_loss("truncate -s 131 vmon.out.0", "cut-off", "vmon.out.0");
}

static void test_a_lost_child_of_a_rank_is_no_imbalance(void)
{
    record_ranks(2, "sh -c 'shares 0.4; :'");
    assert_loss("file=$(grep -l 'command: shares' procmon* | head -1); pid=${file##*_};"
                " rm $file vmon.out.*.${pid%.txt}",
                "missing-children", "not in these files");
}

static void test_the_other_ranks_are_still_compared(void)
{
    record_ranks(3, "sh -c 'exec shares 0.$((1 + 3 * PMI_RANK))'");
    shell_ok("rm run/vmon.out.1");
    g_autoptr(Report) report = report_of("run");
    JsonObject *finding = report_find(report, "findings", "kind", "imbalance");
    g_assert_nonnull(finding);

    /* With rank 1 as an idle rank it would be 0.43 s. */
    assert_near(row_number(finding, "seconds"), 0.3, 0.08);
}

static void test_missing_ranks_are_listed(void)
{
    shell_ok("for rank in 1 3; do PMI_JOBID=1 PMI_SIZE=2000000000 PMI_RANK=$rank"
             " vmon --no-names -o run true; done");
    g_autoptr(Report) report = report_of("run");
    assert_contains(warning_of(report, "missing-ranks"), "ranks 0, 2, 4-1999999999 of");
}

/* Like ssh, the agent drops the environment; but it stays on this machine. */
static Outcome *record_with_remote_ranks(const char *launcher)
{
    write_file("agent", "#!/bin/sh\n"
                        "while [ \"${1#-}\" != \"$1\" ]; do shift; done; shift\n"
                        "exec env -i PATH=\"$PATH\" HOME=\"$HOME\" sh -c \"$*\"\n");
    return shell("chmod +x agent; vmon -o run %s true", launcher);
}

#define OPEN_MPI_BY_AGENT                                                                          \
    "mpirun.openmpi --allow-run-as-root --bind-to none --mca plm rsh --mca plm_rsh_agent ./agent"  \
    " --mca oob_tcp_if_include lo --mca if_base_do_not_resolve 1 --mca rtc ^hwloc"

static void test_remote_ranks_are_said_to_be_missing(void)
{
    if (!build_has("mpi"))
        return;

    g_autoptr(Outcome) some =
        record_with_remote_ranks(OPEN_MPI_BY_AGENT " --host localhost:1,127.0.0.2:2 -np 3");
    g_assert_cmpint(some->status, ==, 0);
    assert_contains(some->errors, "ranks 1-2 of the job's 3 are not in these files");

    g_autoptr(Outcome) all =
        record_with_remote_ranks(OPEN_MPI_BY_AGENT " --host 127.0.0.2:2 -np 2");
    g_assert_cmpint(all->status, ==, 0);
    assert_contains(all->errors, "no rank is in these files");
}

static void test_hydra_records_remote_ranks(void)
{
    if (!build_has("mpi"))
        return;

    g_autoptr(Outcome) outcome = record_with_remote_ranks(
        "mpirun.mpich -launcher rsh -launcher-exec ./agent -iface lo -hosts localhost,127.0.0.2"
        " -np 2");
    g_assert_cmpint(outcome->status, ==, 0);
    shell_ok("ls run/vmon.out.{0,1}");
    g_assert_null(strstr(outcome->errors, "in these files"));
}

static void assert_killed(const char *command, const char *victim, int number)
{
    outcome_free(shell("rm -rf run; " VMON "%s", command));
    g_autoptr(Report) report = report_of("run");
    g_autofree char *text =
        g_strdup_printf("killed by signal %d (%s)", number, g_strsignal(number));

    assert_contains(warning_of(report, "incomplete"), text);
    g_assert_null(report_find(report, "warnings", "text", "or the file is cut off"));
    g_assert_cmpfloat(row_number(report_find(report, "processes", "command", victim), "signal"), ==,
                      number);
}

static void test_a_crash_names_its_signal(void)
{
    write_file("crash", "kill -$1 $$\n");
    assert_killed("sh crash SEGV", "sh crash SEGV", SIGSEGV);
    assert_killed("sh crash KILL", "sh crash KILL", SIGKILL);
    assert_killed("sh -c 'sh crash FPE; :'", "sh crash FPE", SIGFPE);
    assert_killed("bash -c 'sh crash BUS; :'", "sh crash BUS", SIGBUS);
}

static void test_a_ranks_crash_names_its_signal(void)
{
    if (!build_has("mpi"))
        return;

    write_file("crash", "kill -SEGV $$\n");
    assert_killed(OPEN_MPI_RUN " -np 1 sh -c 'exec sh crash;'", "sh crash", SIGSEGV);
    assert_killed(MPICH_RUN " -np 1 sh -c 'exec sh crash;'", "sh crash", SIGSEGV);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/losses/rank", test_a_lost_rank_is_no_imbalance);
    test_add("/losses/child-of-rank", test_a_lost_child_of_a_rank_is_no_imbalance);
    test_add("/losses/other-ranks", test_the_other_ranks_are_still_compared);
    test_add("/losses/list-of-ranks", test_missing_ranks_are_listed);
    test_add("/losses/remote-ranks", test_remote_ranks_are_said_to_be_missing);
    test_add("/losses/remote-ranks-of-hydra", test_hydra_records_remote_ranks);
    test_add("/losses/crash", test_a_crash_names_its_signal);
    test_add("/losses/crash-of-rank", test_a_ranks_crash_names_its_signal);
    return g_test_run();
}
