/* Passes the options on to the collector, through the environment. */
#pragma once

#include "apps/vmon/job.h"
#include "apps/vmon/options.h"

/* Takes over the environment. */
GStrv settings_add(GStrv environment, const Options *options, const Job *job, const char *folder);
