/* Looks for the functions of --trigger, --start and --stop, before the program is started. */
#pragma once

#include "apps/vmon/options.h"

/* Fails if the kernel denies breakpoints, or the program clearly lacks a function. Behind a script
 * or a launcher the program is not known, and the collector tells after the run. */
gboolean triggers_check(const Options *options, GError **error);
