/* The collector of OpenMP's regions. gomp.c and ompt.c tell it what each thread does. */
#pragma once

#include "collect/openmp/seat.h"

extern const Collector openmp_collector;

/* The calling thread forks a region. NULL if it is not followed, as when it is nested too deeply.
 * Either way, openmp_join() must follow. */
Team *openmp_fork(uintptr_t address);
void openmp_join(void);

/* The calling thread starts on its share. */
Seat *openmp_take_seat(Team *team, unsigned number);

/* NULL outside every region that is followed. */
Seat *openmp_own_seat(void);
