/* From the paths that a user gave to a finished profile. */
#pragma once

#include "load/progress.h"
#include "model/profile.h"

/* An unusable path is a warning in the profile. Only if none is usable does it fail, with a line
 * for each. `paths` ends with NULL. */
Profile *load_profile(const char *const *paths, const Progress *progress, GError **error);
