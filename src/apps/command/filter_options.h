/* The options by which cprof and vprof narrow down a run. */
#pragma once

#include "query/filter.h"

/* Fills in `filter` as the options are parsed. */
GOptionGroup *filter_options_new_group(Filter *filter);
