/* Decides which module each program or library that the user has named stands for. */
#pragma once

#include "model/profile.h"

/* By module id: the one of `paths` that is that module, or NULL. A path of no use is a warning.
 * Where the files do not say which program they are of, the first becomes that program. */
const char **programs_match(Profile *profile, const GPtrArray *paths);

/* Whether the module's path leads to code, or did when it was recorded. */
gboolean programs_has_file(const Module *module);
