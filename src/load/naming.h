/* Finds the file of each module that was sampled, checks that it is the same build, and has its
 * addresses named. A file that is missing or has changed is a warning, and never lends its names.
 */
#pragma once

#include "load/progress.h"
#include "model/profile.h"

/* `programs` are paths that the user gave, to be tried before the recorded ones. Progress runs
 * from `start` to 1. Fails only when cancelled. */
gboolean naming_run(Profile *profile, const GPtrArray *programs, const Progress *progress,
                    double start, GError **error);
