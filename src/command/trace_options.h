/* The options for the displays of a message trace. */
#pragma once

#include "report/views.h"

/* Parsing fills in `options`. */
GOptionGroup *trace_options_new_group(SceneOptions *options);
