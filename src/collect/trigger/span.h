/* The time during which some thread is inside the trigger. Signal-safe. */
#pragma once

#include "collect/runtime/collector.h"

/* At the start of a process, with the number of threads that are inside already. */
void span_reset(const char *name, bool is_found, int inside);

bool span_is_open(void);

void span_enter(void);
void span_leave(void);

/* For start and stop functions, which do not nest. */
void span_start(void);
void span_stop(void);

/* For the scribe. */
void span_write(const Round *round);
