#include "format/rank.h"

#include "format/format.h"
#include "format/run_layout.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NO_JOB_RANK ((JobRank){CAPTURE_NO_RANK, 0})

#define FNV_BASIS 2166136261U
#define FNV_PRIME 16777619U

typedef struct {
    /* Names of variables. */
    const char *rank;
    const char *count;
    const char *proof; /* A number that must be there too: a batch script is a task, but no rank. */
    const char *job[5];

    const char *processes[10];
    int32_t first_rank;
    int32_t lowest_proof;
} Convention;

static const Convention conventions[LAUNCHER_COUNT] = {
    [LAUNCHER_OPEN_MPI] = {.rank = "OMPI_COMM_WORLD_RANK",
                           .count = "OMPI_COMM_WORLD_SIZE",
                           .job = {"OMPI_MCA_orte_precondition_transports",
                                   "OMPI_MCA_ess_base_jobid", "PMIX_NAMESPACE"},
                           .processes = {"orted", "orterun", "prted", "prte", "prterun", "mpirun",
                                         "mpiexec", "mpirun.openmpi", "mpiexec.openmpi"}},
    [LAUNCHER_HYDRA] = {.rank = "PMI_RANK",
                        .count = "PMI_SIZE",
                        .proof = "MPI_LOCALRANKID",
                        .job = {"I_MPI_HYDRA_UUID"},
                        .processes = {"hydra_pmi_proxy", "mpiexec.hydra"}},
    [LAUNCHER_JSRUN] = {.rank = "JSM_NAMESPACE_RANK",
                        .count = "JSM_NAMESPACE_SIZE",
                        .job = {"PMIX_NAMESPACE", "LSB_JOBID"},
                        .processes = {"jsmd"}},
    [LAUNCHER_PALS] = {.rank = "PALS_RANKID", .job = {"PALS_APID"}, .processes = {"palsd"}},
    [LAUNCHER_FLUX] = {.rank = "FLUX_TASK_RANK",
                       .count = "FLUX_JOB_SIZE",
                       .job = {"FLUX_JOB_ID", "FLUX_JOB_ID_PATH"},
                       .processes = {"flux-shell"}},
    [LAUNCHER_ANY_PMIX] = {.rank = "PMIX_RANK", .job = {"PMIX_NAMESPACE"}},
    [LAUNCHER_ANY_PMI] = {.rank = "PMI_RANK", .count = "PMI_SIZE", .job = {"PMI_JOBID"}},

    /* The steps of batch scripts and of salloc's shell have numbers above INT32_MAX. */
    [LAUNCHER_SLURM] = {.rank = "SLURM_PROCID",
                        .count = "SLURM_STEP_NUM_TASKS",
                        .proof = "SLURM_STEP_ID",
                        .job = {"SLURM_CLUSTER_NAME", "SLURM_JOB_ID", "SLURM_STEP_ID",
                                "SLURM_RESTART_COUNT"},
                        .processes = {"slurmstepd"}},
    [LAUNCHER_BLAUNCH] = {.rank = "LSF_PM_TASKID",
                          .first_rank = 1,
                          .job = {"LSB_JOBID", "LSB_JOBINDEX"}},
    [LAUNCHER_PBSDSH] = {.rank = "PBS_VNODENUM",
                         .proof = "PBS_TASKNUM",
                         .lowest_proof = 2,
                         .job = {"PBS_JOBID"},
                         .processes = {"pbs_mom"}},
};

static const char *look_up(char *const environment[], const char *variable)
{
    if (variable == NULL)
        return NULL;

    size_t length = strlen(variable);
    for (; environment != NULL && *environment != NULL; environment++) {
        if (strncmp(*environment, variable, length) == 0 && (*environment)[length] == '=')
            return *environment + length + 1;
    }
    return NULL;
}

/* -1 unless it is one. */
static int32_t look_up_number(char *const environment[], const char *variable)
{
    const char *text = look_up(environment, variable);
    if (text == NULL || *text < '0' || *text > '9')
        return -1;

    char *end = NULL;
    long number = strtol(text, &end, 10);
    return *end == '\0' && number < INT32_MAX ? (int32_t)number : -1;
}

static JobRank read_rank(const Convention *convention, char *const environment[])
{
    int32_t rank = look_up_number(environment, convention->rank) - convention->first_rank;
    int32_t count = look_up_number(environment, convention->count);

    if (rank < 0 || (convention->proof != NULL &&
                     look_up_number(environment, convention->proof) < convention->lowest_proof))
        return NO_JOB_RANK;
    return (JobRank){rank, count > rank ? (uint32_t)count : 0};
}

JobRank launcher_rank(Launcher launcher, char *const environment[])
{
    JobRank own = read_rank(&conventions[launcher], environment);

    /* These two have no variable for the count, and come with one that has. */
    JobRank companion = NO_JOB_RANK;
    const char *namespace = look_up(environment, "PMIX_NAMESPACE");
    if (launcher == LAUNCHER_PALS)
        companion = read_rank(&conventions[LAUNCHER_ANY_PMI], environment);
    else if (launcher == LAUNCHER_ANY_PMIX && namespace != NULL &&
             strncmp(namespace, "slurm.", strlen("slurm.")) == 0)
        companion = read_rank(&conventions[LAUNCHER_SLURM], environment);

    return own.rank != CAPTURE_NO_RANK && companion.rank == own.rank ? companion : own;
}

const char *const *launcher_job_variables(Launcher launcher)
{
    return conventions[launcher].job;
}

static uint32_t add_to_hash(uint32_t hash, const char *value)
{
    for (; value != NULL && *value != '\0'; value++)
        hash = (hash ^ (uint8_t)*value) * FNV_PRIME;
    return hash * FNV_PRIME;
}

uint32_t launcher_fingerprint(Launcher launcher, char *const environment[])
{
    const Convention *convention = &conventions[launcher];
    uint32_t hash = add_to_hash(FNV_BASIS, look_up(environment, convention->rank));
    hash = add_to_hash(hash, look_up(environment, convention->count));
    hash = add_to_hash(hash, look_up(environment, convention->proof));

    for (const char *const *variable = convention->job; *variable != NULL; variable++)
        hash = add_to_hash(hash, look_up(environment, *variable));
    return hash;
}

bool launcher_has_process(Launcher launcher, const char *name)
{
    for (const char *const *known = conventions[launcher].processes; *known != NULL; known++) {
        if (strcmp(name, *known) == 0)
            return true;
    }
    return false;
}

/* The rank plus one, the count, and each launcher's fingerprint. */
void rank_add_setting(Buffer *buffer, JobRank rank, char *const environment[])
{
    buffer_add_decimal(buffer, (uint64_t)rank.rank + 1);
    buffer_add_char(buffer, ',');
    buffer_add_decimal(buffer, rank.count);
    for (Launcher launcher = 0; launcher < LAUNCHER_COUNT; launcher++) {
        buffer_add_char(buffer, ',');
        buffer_add_decimal(buffer, launcher_fingerprint(launcher, environment));
    }
}

/* 0 at the end of the list. */
static uint32_t take_number(const char **list)
{
    char *end = NULL;
    uint32_t number = (uint32_t)strtoul(*list, &end, 10);
    *list = *end == ',' ? end + 1 : end;
    return number;
}

JobRank rank_of_program(const char *name, char *const environment[])
{
    /* srun gives a task number to the daemons that mpirun starts through it. */
    for (Launcher launcher = 0; launcher < LAUNCHER_COUNT; launcher++) {
        if (launcher_has_process(launcher, name))
            return NO_JOB_RANK;
    }

    const char *setting = look_up(environment, RUN_VARIABLE_RANK);
    if (setting == NULL)
        setting = "";
    JobRank of_vmon = {.rank = (int32_t)(take_number(&setting) & INT32_MAX) - 1};
    of_vmon.count = take_number(&setting);

    for (Launcher launcher = 0; launcher < LAUNCHER_COUNT; launcher++) {
        bool is_inherited = take_number(&setting) == launcher_fingerprint(launcher, environment);
        JobRank rank = launcher_rank(launcher, environment);
        if (!is_inherited && rank.rank != CAPTURE_NO_RANK)
            return rank;
    }
    return of_vmon;
}

int32_t rank_from_environment(void)
{
    return rank_of_program(program_invocation_short_name, environ).rank;
}
