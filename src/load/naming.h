/* Finds the file of each module that was sampled, checks that it is the same build, and has its
 * addresses named. A file that is missing or has changed never lends its names: those that were
 * stored with the run stand in, and failing them it is a warning. */
#pragma once

#include "load/progress.h"
#include "model/names.h"
#include "model/profile.h"

/* `given_paths` are by module id, and are tried in place of the recorded ones. Progress runs from
 * `start` to 1. Fails only when cancelled. */
gboolean naming_run(Profile *profile, const char *const *given_paths, const Names *stored,
                    const Progress *progress, double start, GError **error);
