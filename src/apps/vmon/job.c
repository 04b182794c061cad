#include "apps/vmon/job.h"

#include "apps/vmon/proc.h"
#include "format/proc_text.h"
#include "format/rank.h"
#include "model/text.h"

#include <fcntl.h>
#include <unistd.h>

typedef struct {
    Launcher launcher; /* LAUNCHER_COUNT if there is none. */
    pid_t pid;         /* The ancestor that set its variables. */
} Launch;

static pid_t parent_of(pid_t pid)
{
    g_autofree char *stat = proc_read(pid, "stat", NULL);
    return (pid_t)proc_stat_number(stat, PROC_STAT_PARENT);
}

/* Of the launchers whose variables we have and the ancestor has not, the one that the ancestor is
 * a process of, or else the first. An environment that is closed to us counts as empty. */
static Launcher find_launcher_at(pid_t ancestor)
{
    g_auto(GStrv) environment = proc_read_list(ancestor, "environ");
    g_autofree char *name = g_strchomp(proc_read(ancestor, "comm", NULL));
    Launcher first = LAUNCHER_COUNT;

    for (Launcher launcher = 0; launcher < LAUNCHER_COUNT; launcher++) {
        if (launcher_rank(launcher, environ).rank < 0 ||
            launcher_fingerprint(launcher, environ) == launcher_fingerprint(launcher, environment))
            continue;
        if (launcher_has_process(launcher, name))
            return launcher;
        first = MIN(first, launcher);
    }
    return first;
}

static Launch find_innermost_launch(void)
{
    for (pid_t pid = getppid();; pid = parent_of(pid)) {
        Launch launch = {find_launcher_at(pid), pid};
        if (launch.launcher != LAUNCHER_COUNT || pid == 0)
            return launch;
    }
}

/* NULL if none is set. */
static char *join_variables(const char *const *variables)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (; *variables != NULL; variables++) {
        if (g_getenv(*variables) != NULL)
            g_string_append_printf(text, "%s=%s\n", *variables, g_getenv(*variables));
    }
    return text->len > 0 ? g_strdup(text->str) : NULL;
}

/* MPICH's launcher names the job nowhere, but gives each node's proxy the same port to call. */
static char *find_hydra_port(void)
{
    for (pid_t pid = getppid(); pid > 0; pid = parent_of(pid)) {
        g_auto(GStrv) arguments = proc_read_list(pid, "cmdline");
        for (char **argument = arguments; *argument != NULL; argument++) {
            if (strcmp(*argument, "--control-port") == 0)
                return g_strdup(argument[1]);
        }
    }
    return NULL;
}

static char *describe_process(pid_t pid)
{
    g_autofree char *stat = proc_read(pid, "stat", NULL);
    return g_strdup_printf("%s %d %" G_GUINT64_FORMAT, g_get_host_name(), pid,
                           proc_stat_number(stat, PROC_STAT_START_TICKS));
}

/* For a launcher that does not name its job: the next best thing that all ranks have in common. */
static char *describe_surroundings(Launch launch)
{
    static const char *const batch_variables[] = {"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID",
                                                  "LSB_JOBINDEX", NULL};
    char *text = launch.launcher == LAUNCHER_HYDRA ? find_hydra_port() : NULL;

    for (Launcher outer = launch.launcher + 1; text == NULL && outer < LAUNCHER_COUNT; outer++) {
        if (launcher_rank(outer, environ).rank >= 0)
            text = join_variables(launcher_job_variables(outer));
    }
    if (text == NULL)
        text = join_variables(batch_variables);
    return text != NULL ? text : describe_process(launch.pid);
}

static char *describe_launch(Launch launch, guint rank_count)
{
    char *name = join_variables(launcher_job_variables(launch.launcher));
    if (name != NULL)
        return name;

    g_autofree char *surroundings = describe_surroundings(launch);
    return g_strdup_printf("%s %u", surroundings, rank_count);
}

/* The shell of "srun --pty bash" is task 0, but what is typed at it is no rank. Unlike a script, it
 * has a terminal and gives each command a process group. */
static gboolean is_typed_at_slurm_task(void)
{
    const char *task = g_getenv("SLURM_TASK_PID");
    if (task == NULL || g_getenv("SLURM_PTY_PORT") == NULL)
        return FALSE;

    int terminal = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (terminal < 0)
        return FALSE;
    close(terminal);
    return getpgid((pid_t)proc_number(task)) != getpgrp();
}

static guint64 make_run_id(const char *description)
{
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, description, -1);
    digest[2 * sizeof(guint64)] = '\0';
    return MAX(g_ascii_strtoull(digest, NULL, 16), 1);
}

Job job_identify(void)
{
    Launch launch = find_innermost_launch();
    gboolean is_slurm = launch.launcher == LAUNCHER_SLURM;
    Job job = {.rank = -1};

    if (launch.launcher != LAUNCHER_COUNT && !(is_slurm && is_typed_at_slurm_task())) {
        JobRank rank = launcher_rank(launch.launcher, environ);
        job.rank = rank.rank;
        job.rank_count = rank.count;

        /* srun starts serial programs too. */
        job.is_shared = !(is_slurm && rank.count == 1);
    }

    g_autofree char *description =
        job.is_shared ? describe_launch(launch, job.rank_count) : g_uuid_string_random();
    job.run_id = make_run_id(description);
    return job;
}

void job_next_run(Job *job)
{
    g_autofree char *description = g_strdup_printf("after %" G_GUINT64_FORMAT, job->run_id);
    job->run_id = make_run_id(description);
}

char *job_default_folder(const Job *job, const char *program)
{
    /* The ranks of one job may run different programs, and start in different seconds. */
    if (job->is_shared)
        return g_strdup_printf("vmon-job-%08x", (guint32)(job->run_id >> 32));

    g_autofree char *name = g_strdup(text_base_name(program));
    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._+-", '_');
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *time = g_date_time_format(now, "%Y%m%d-%H%M%S");
    return g_strdup_printf("vmon-%.64s-%s-%04x", name, time, (guint16)job->run_id);
}
