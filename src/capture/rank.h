/* Finds a process's MPI rank in what its launcher put in the environment. */
#pragma once

#include <stdint.h>

/* CAPTURE_NO_RANK outside a parallel job, and for a launcher's own daemons. */
int32_t rank_from_environment(void);

/* For another process. `environment` ends with NULL. */
int32_t rank_of_program(const char *name, char *const environment[]);
