/* Passes the options on to the collector, through the environment. */
#pragma once

#include "vmon/job.h"
#include "vmon/options.h"

/* Takes over the environment. */
GStrv settings_add(GStrv environment, const Options *options, const Job *job, const char *folder);
