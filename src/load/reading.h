/* Reads the data files into the profile, with those that belong beside them. */
#pragma once

#include "load/bundling.h"
#include "load/progress.h"

/* A file that cannot be used is a warning. Progress runs from 0 to `end`. Fails when cancelled,
 * or at a stack that is too deep. */
gboolean reading_run(Inputs *inputs, Detail detail, Names *stored_names, const Progress *progress,
                     double end, GError **error);
