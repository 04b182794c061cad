/* The collector of OpenMP's regions. gomp.c and ompt.c tell it what each thread does. */
#pragma once

#include "collect/openmp/participant.h"

extern const Collector openmp_collector;

/* The calling thread forks a region. NULL if it is not followed, as when it is nested too deeply.
 * Either way, openmp_join() must follow. With a `frame`, `address` is the start of the region's
 * body, and is shown as by openmp_enter_body(). */
Team *openmp_fork(uintptr_t address, const void *frame);
void openmp_join(void);

/* A body that ends in a tail call is in no stack, and nor is a function that forks by one. So the
 * thread's stacks show `body` as the caller of the stack frame that `frame` points into, until it
 * is left. Only for a thread that is in a team. */
void openmp_enter_body(CodeAddress body, const void *frame);
void openmp_leave_body(void);

/* The calling thread starts on its share. */
Participant *openmp_join_team(Team *team, unsigned number);

/* NULL outside every region that is followed. */
Participant *openmp_own_participant(void);
