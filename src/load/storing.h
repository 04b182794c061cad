/* Stores a run's names and hot sources in its folder, so that it outlives the build. */
#pragma once

#include "model/profile.h"

/* `file` is from names_file_begin(). Adds to `originals` where the sources were read, and returns
 * their number. */
guint storing_add_hot_sources(GByteArray *file, const Profile *profile, GPtrArray *originals);

/* Into each of `folders`, for no more readers than the originals have. */
gboolean storing_write(const GByteArray *file, const GPtrArray *folders, const GPtrArray *originals,
                       GError **error);
