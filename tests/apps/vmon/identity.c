/* Which run and which rank a process belongs to, under each launcher and in a folder that is used
 * again. Launchers that are not installed are played by a shell that sets their variables. */

#include "support/features.h"
#include "support/json_report.h"
#include "support/mpi.h"

#define VMON "vmon --no-names -o run "

#define IN_SLURM_STEP "SLURM_JOB_ID=9 SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=2"

/* Asserts that the folder holds one whole run, of this many ranks of one command. */
static void assert_run(const char *folder, const char *command, guint rank_count)
{
    g_autoptr(Report) report = report_of(folder);
    guint count = 0;

    for (guint i = 0; i < report_count(report, "processes"); i++) {
        JsonObject *row = report_row(report, "processes", i);
        if (!json_object_get_null_member(row, "rank")) {
            g_assert_cmpfloat(row_number(row, "rank"), ==, count++);
            g_assert_cmpstr(row_text(row, "command"), ==, command);
        }
    }
    g_assert_cmpuint(count, ==, rank_count);
    g_assert_null(report_find(report, "warnings", "kind", "mixed-runs"));
    g_assert_null(report_find(report, "warnings", "kind", "missing-ranks"));
}

/* Each rank has a parent of its own, as on a node of its own. */
static void test_each_launcher(void)
{
    static const char *const launchers[] = {
        "SLURM_JOB_ID=9 SLURM_STEP_ID=$job SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=$rank",
        "FLUX_JOB_ID=f$job FLUX_JOB_SIZE=2 FLUX_TASK_RANK=$rank PMI_RANK=$rank PMI_SIZE=2",
        "FLUX_JOB_ID=f1 FLUX_JOB_ID_PATH=/f$job/f1 FLUX_JOB_SIZE=2 FLUX_TASK_RANK=$rank",
        "PALS_APID=a$job PALS_RANKID=$rank",
        "PMIX_NAMESPACE=$job JSM_NAMESPACE_SIZE=2 JSM_NAMESPACE_RANK=$rank",
        "LSB_JOBID=7 LSB_JOBINDEX=$job LSF_PM_TASKID=$((rank + 1))",
        "PBS_JOBID=$job.server PBS_TASKNUM=$((rank + 2)) PBS_VNODENUM=$rank",
        "PBS_JOBID=$job.server PMI_SIZE=2 PMI_RANK=$rank",
    };

    /* The two jobs' ranks take turns, so only their names can tell them apart. */
    for (gsize i = 0; i < G_N_ELEMENTS(launchers); i++) {
        g_test_message("%s", launchers[i]);
        shell_ok("rm -rf run; for turn in '1 0' '2 1' '2 0' '1 1'; do read job rank <<< $turn;"
                 " (env %s " VMON "true $job; :); done",
                 launchers[i]);
        assert_run("run/earlier-1", "true 1", 2);
        assert_run("run", "true 2", 2);
    }
}

static void test_batch_scripts_are_no_ranks(void)
{
    static const char *const scripts[] = {
        "SLURM_JOB_ID=9 SLURM_PROCID=0",
        "SLURM_JOB_ID=9 SLURM_PROCID=0 SLURM_STEP_ID=4294967290",
        "PBS_JOBID=9.server PBS_TASKNUM=1 PBS_VNODENUM=0",
    };

    for (gsize i = 0; i < G_N_ELEMENTS(scripts); i++) {
        shell_ok("%s " VMON "true && test -e run/vmon.out", scripts[i]);
        assert_run("run", "true", 0);
    }
}

static void test_hydra_inside_slurm(void)
{
    if (!build_has("mpi"))
        return;

    const char *outer = "export " IN_SLURM_STEP " SLURM_PROCID=0 PMIX_RANK=0"
                        " PMIX_NAMESPACE=slurm.pmix.9.0 PMI_JOBID=9.0 PMI_RANK=0";
    shell_ok("%s; " MPICH_RUN " -np 3 " VMON "true", outer);
    assert_run("run", "true", 3);

    shell_ok("%s; " VMON MPICH_RUN " -np 3 true", outer);
    shell_ok("ls run/vmon.out.{1,2} && grep -lx '# rank: 2' run/procmon*");
}

/* The inner launcher is the one that would lose if only the order of the variables counted. */
static void test_the_innermost_launcher_counts(void)
{
    write_file("srun", "for rank in 0 1; do " IN_SLURM_STEP " SLURM_PROCID=$rank \"$@\"; done\n");
    const char *outer = "OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=1 PMIX_NAMESPACE=1";

    shell_ok("%s sh srun " VMON "true", outer);
    assert_run("run", "true", 2);
    shell_ok("%s " VMON "sh srun /bin/true && grep -lx '# rank: 1' run/procmon*", outer);
}

static void test_two_commands_in_a_rank_are_two_runs(void)
{
    const char *ranks = "for rank in 0 1; do (export " IN_SLURM_STEP " SLURM_PROCID=$rank;";

    shell_ok("%s " VMON "true 1; " VMON "true 2) & done; wait", ranks);
    g_autofree char *folders = shell_output("ls run/vmon.out.0 run/*/vmon.out.0");
    g_assert_cmpuint(count_lines(folders), ==, 2);

    /* Here one rank has done both before the other begins. */
    shell_ok("rm -r run; %s " VMON "true 1; " VMON "true 2); done", ranks);
    assert_run("run/earlier-1", "true 1", 2);
    assert_run("run", "true 2", 2);

    shell_ok("%s vmon --no-names true 1; vmon --no-names true 2); done", ranks);
    shell_ok("for job in 1 2; do dirname $(grep -l \"command: true $job\" vmon-job-*/procmon*) |"
             " uniq > folder$job; done; mv $(< folder1) first; mv $(< folder2) second");
    assert_run("first", "true 1", 2);
    assert_run("second", "true 2", 2);
}

static void test_a_name_that_comes_round_again(void)
{
    shell_ok("for job in 1 2 3; do for rank in 0 1; do PMIX_NAMESPACE=prterun-node-4242@1"
             " OMPI_COMM_WORLD_SIZE=2 OMPI_COMM_WORLD_RANK=$rank " VMON "true $job; done; done");
    assert_run("run/earlier-1", "true 1", 2);
    assert_run("run/earlier-2", "true 2", 2);
    assert_run("run", "true 3", 2);
}

static void test_a_live_run_is_left_alone(void)
{
    g_autoptr(Outcome) outcome =
        shell("mkfifo begun go; " VMON "sh -c 'echo > begun; read word < go; exec true first' &"
              " read word < begun; " VMON "true second; echo > go; wait");
    assert_contains(outcome->errors,
                    "still going in that folder, so this one goes into run/later-1");

    shell_ok("grep 'command: true first' run/procmon* && test ! -e run/earlier-1 &&"
             " grep 'command: true second' run/later-1/procmon*");
    g_autoptr(Report) first = report_of("run");
    g_assert_cmpuint(report_count(first, "processes"), ==, 1);
}

static void test_a_killed_run_is_not_live(void)
{
    shell_ok("mkfifo begun; " VMON "sh -c 'echo > begun; exec sleep 60' & read word < begun;"
             " kill -KILL $!; wait; " VMON "true && test -e run/earlier-1/vmon.out");
}

static void test_a_run_on_another_host_is_live_while_it_shows_so(void)
{
    shell_ok(VMON "true && running=run/.vmon-run-$(< run/.vmon-run)/running && mkdir -p $running &&"
                  " echo elsewhere > $running/0 && " VMON "true && test -e run/later-1/vmon.out &&"
                  " touch -d '10 minutes ago' $running/0 && " VMON "true &&"
                  " test -e run/earlier-1/vmon.out");
}

static void test_two_jobs_at_once(void)
{
    if (!build_has("mpi"))
        return;

    write_file("meet", "touch here-$1-$PMI_RANK\n"
                       "until [ $(ls | grep -c ^here-) = 4 ]; do sleep 0.1; done\n");
    shell_ok("for job in 1 2; do " MPICH_RUN " -np 2 " VMON "sh meet $job & done; wait");
    g_autofree char *jobs =
        shell_output("for folder in run run/later-1; do ls $folder/vmon.out.{0,1} > /dev/null &&"
                     " grep -h 'command: sh meet' $folder/procmon* | sort -u; done | sort");
    g_assert_cmpstr(jobs, ==, "# command: sh meet 1\n# command: sh meet 2\n");

    shell_ok("rm -r run here-*; " VMON "sh -c 'for job in 1 2; do " MPICH_RUN
             " -np 2 sh meet $job & done; wait'");
    g_autoptr(Report) together = report_of("run");
    g_assert_nonnull(report_find(together, "warnings", "kind", "mixed-runs"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/identity/each-launcher", test_each_launcher);
    test_add("/identity/batch-scripts", test_batch_scripts_are_no_ranks);
    test_add("/identity/hydra-inside-slurm", test_hydra_inside_slurm);
    test_add("/identity/innermost-launcher", test_the_innermost_launcher_counts);
    test_add("/identity/two-commands", test_two_commands_in_a_rank_are_two_runs);
    test_add("/identity/name-comes-again", test_a_name_that_comes_round_again);
    test_add("/identity/live-run", test_a_live_run_is_left_alone);
    test_add("/identity/killed-run", test_a_killed_run_is_not_live);
    test_add("/identity/other-host", test_a_run_on_another_host_is_live_while_it_shows_so);
    test_add("/identity/two-jobs", test_two_jobs_at_once);
    return g_test_run();
}
