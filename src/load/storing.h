/* Stores a run's names and hot sources in its folder, so that it outlives the build. */
#pragma once

#include "model/profile.h"

/* `file` is from names_file_begin(). */
void storing_add_hot_sources(GByteArray *file, const Profile *profile);

/* Into each of `folders`. */
gboolean storing_write(const GByteArray *file, const GPtrArray *folders, GError **error);
