/* Finds a process's rank in what its launcher put in the environment. help/reference/launchers.md
 * gives the rules. An `environment` ends with NULL. */
#pragma once

#include "format/buffer.h"

typedef struct {
    int32_t rank;   /* Or CAPTURE_NO_RANK. */
    uint32_t count; /* Of the job's ranks; 0 if the launcher does not say. */
} JobRank;

/* Variables are inherited, so a process may have those of several. Where nothing else tells which
 * is the innermost, the first wins: it is more often run inside a later one than the reverse. */
typedef enum {
    LAUNCHER_OPEN_MPI,
    LAUNCHER_HYDRA,
    LAUNCHER_JSRUN,
    LAUNCHER_PALS,
    LAUNCHER_FLUX,
    LAUNCHER_ANY_PMIX,
    LAUNCHER_ANY_PMI,
    LAUNCHER_SLURM,
    LAUNCHER_BLAUNCH,
    LAUNCHER_PBSDSH,
    LAUNCHER_COUNT,
} Launcher;

JobRank launcher_rank(Launcher launcher, char *const environment[]);

/* Those that are alike for all ranks of a job, and differ between jobs. Ended by NULL. */
const char *const *launcher_job_variables(Launcher launcher);

/* Of the values of its variables. It changes where that launcher starts a process. */
uint32_t launcher_fingerprint(Launcher launcher, char *const environment[]);

/* Whether a process of this name is one that starts that launcher's ranks. */
bool launcher_has_process(Launcher launcher, const char *name);

/* The value of RUN_VARIABLE_RANK. It gives `rank` to all processes that inherit it, until another
 * launcher comes between. */
void rank_add_setting(Buffer *buffer, JobRank rank, char *const environment[]);

/* No rank outside a parallel job, and for a launcher's own processes. */
JobRank rank_of_program(const char *name, char *const environment[]);

/* This process's. */
int32_t rank_from_environment(void);
