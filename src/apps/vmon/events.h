/* Tries the events that a run would use, before the program is started. */
#pragma once

#include "apps/vmon/options.h"

/* Fails with the reason if an event to be sampled or counted does not work on this machine. */
gboolean events_check(const Options *options, GError **error);

/* NULL, or why the rate that was asked for cannot be had. */
char *events_explain_rate(int rate);

/* Prints those that work. */
void events_list(void);
