/* When the monitor takes a sample, and which samples it prints: the PROCMON_* settings. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    bool follows_age;     /* Under vmon, unless the user has chosen a period. */
    uint64_t period;      /* In microseconds; 0 for the start and the end only. */
    uint64_t print_every; /* 0 for the last sample only. */
    uint64_t fewest_kept; /* The file of a process with fewer samples is deleted. */
} Schedule;

Schedule schedule_from_environment(void);
