/* Stores a run's names and hot sources in its folder, so that it outlives the build. */
#pragma once

#include "model/profile.h"

/* Completes `file`, from names_file_begin(), and writes it into each of `folders`. */
gboolean storing_finish(GByteArray *file, const Profile *profile, const GPtrArray *folders,
                        GError **error);
