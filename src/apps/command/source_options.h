/* The options by which cprof and vprof are told where the sources are. */
#pragma once

#include "model/source_search.h"

/* Fills in `search` as the options are parsed. */
GOptionGroup *source_options_new_group(SourceSearch *search);
