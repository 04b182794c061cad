#include "capture/rank.h"

#include "capture/format.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int32_t parse_rank(const char *text)
{
    if (text == NULL || *text < '0' || *text > '9')
        return CAPTURE_NO_RANK;

    char *end = NULL;
    long rank = strtol(text, &end, 10);
    return *end == '\0' && rank < INT32_MAX ? (int32_t)rank : CAPTURE_NO_RANK;
}

/* srun gives these a task number too, when mpirun starts them through it. */
static bool is_launcher_daemon(const char *name)
{
    static const char *const daemons[] = {"orted", "prted", "hydra_pmi_proxy"};

    for (size_t i = 0; i < sizeof daemons / sizeof *daemons; i++) {
        if (strcmp(name, daemons[i]) == 0)
            return true;
    }
    return false;
}

static const char *look_up(char *const environment[], const char *variable)
{
    size_t length = strlen(variable);

    for (; environment != NULL && *environment != NULL; environment++) {
        if (strncmp(*environment, variable, length) == 0 && (*environment)[length] == '=')
            return *environment + length + 1;
    }
    return NULL;
}

int32_t rank_of_program(const char *name, char *const environment[])
{
    static const char *const variables[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"};

    if (is_launcher_daemon(name))
        return CAPTURE_NO_RANK;

    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        int32_t rank = parse_rank(look_up(environment, variables[i]));
        if (rank != CAPTURE_NO_RANK)
            return rank;
    }

    /* A batch script has task number 0, but no step. */
    if (look_up(environment, "SLURM_STEP_ID") != NULL)
        return parse_rank(look_up(environment, "SLURM_PROCID"));
    return CAPTURE_NO_RANK;
}

int32_t rank_from_environment(void)
{
    return rank_of_program(program_invocation_short_name, environ);
}
