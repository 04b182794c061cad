#include "vmon/job.h"

#include "capture/proc_text.h"
#include "capture/rank.h"
#include "model/text.h"
#include "vmon/proc.h"

#include <unistd.h>

enum {
    MOST_ANCESTORS = 8,
};

/* Each launcher sets some of these, alike for all ranks and anew for each launch. */
static const char *const job_variables[] = {
    "OMPI_MCA_orte_precondition_transports",
    "OMPI_MCA_ess_base_jobid",
    "PMIX_NAMESPACE",
    "PMI_JOBID",
    "I_MPI_HYDRA_UUID",
    "PALS_APID",
};

/* MPICH's launcher names the job nowhere, but gives each node's proxy the same port to call. */
static char *find_hydra_port(void)
{
    pid_t pid = getppid();

    for (int i = 0; i < MOST_ANCESTORS && pid > 1; i++) {
        gsize size = 0;
        g_autofree char *arguments = proc_read(pid, "cmdline", &size);
        for (gsize at = 0; at < size; at += strlen(arguments + at) + 1) {
            gsize next = at + strlen(arguments + at) + 1;
            if (strcmp(arguments + at, "--control-port") == 0 && next < size)
                return g_strdup(arguments + next);
        }

        g_autofree char *stat = proc_read(pid, "stat", NULL);
        pid = (pid_t)proc_stat_number(stat, PROC_STAT_PARENT);
    }
    return NULL;
}

static char *describe_parent(void)
{
    g_autofree char *stat = proc_read(getppid(), "stat", NULL);
    return g_strdup_printf("%s %d %" G_GUINT64_FORMAT, g_get_host_name(), getppid(),
                           proc_stat_number(stat, PROC_STAT_START_TICKS));
}

static char *describe_launch(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(job_variables); i++) {
        if (g_getenv(job_variables[i]) != NULL)
            g_string_append_printf(text, "%s\n", g_getenv(job_variables[i]));
    }
    if (text->len > 0)
        return g_strdup(text->str);

    char *port = find_hydra_port();
    if (port != NULL)
        return port;
    if (g_getenv("SLURM_JOB_ID") != NULL && g_getenv("SLURM_STEP_ID") != NULL)
        return g_strjoin(".", g_getenv("SLURM_JOB_ID"), g_getenv("SLURM_STEP_ID"),
                         g_getenv("SLURM_RESTART_COUNT"), NULL);
    return describe_parent();
}

/* An interactive shell that srun has started looks like rank 0 of a job with one task. */
static gboolean is_only_task(void)
{
    return g_getenv("OMPI_COMM_WORLD_RANK") == NULL && g_getenv("PMI_RANK") == NULL &&
           g_strcmp0(g_getenv("SLURM_STEP_NUM_TASKS"), "1") == 0;
}

Job job_identify(void)
{
    Job job = {.rank = is_only_task() ? -1 : rank_from_environment()};
    g_autofree char *description = job.rank >= 0 ? describe_launch() : g_uuid_string_random();
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, description, -1);

    digest[2 * sizeof job.run_id] = '\0';
    job.run_id = MAX(g_ascii_strtoull(digest, NULL, 16), 1);
    return job;
}

char *job_default_folder(const Job *job, const char *program)
{
    /* The ranks of one job may run different programs, and start in different seconds. */
    if (job->rank >= 0)
        return g_strdup_printf("vmon-job-%08x", (guint32)(job->run_id >> 32));

    g_autofree char *name = g_strdup(text_base_name(program));
    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._+-", '_');
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *time = g_date_time_format(now, "%Y%m%d-%H%M%S");
    return g_strdup_printf("vmon-%.64s-%s-%04x", name, time, (guint16)job->run_id);
}
