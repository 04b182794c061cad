/* The time during which some thread is inside the trigger. Signal-safe. */
#pragma once

#include "collect/runtime/collector.h"

/* At the start of a process, with the number of threads that are inside already. */
void trigger_time_reset(const char *name, bool is_found, int inside);

bool trigger_time_is_open(void);

void trigger_time_enter(void);
void trigger_time_leave(void);

/* For start and stop functions, which do not nest. */
void trigger_time_start(void);
void trigger_time_stop(void);

/* For the writer thread. */
void trigger_time_write(TotalsOutput *output);
