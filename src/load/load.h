/* From the paths that a user gave to a finished profile. */
#pragma once

#include "load/progress.h"
#include "model/profile.h"

/* An unusable path is a warning in the profile. Only if none is usable does it fail, with a line
 * for each. `paths` ends with NULL. */
Profile *load_profile(const char *const *paths, const Progress *progress, GError **error);

typedef enum {
    STUDY_NONE,
    STUDY_STRONG,
    STUDY_WEAK,
} StudyKind;

/* For a study, each path is a run of its own, and the profile is that of the largest. Without one,
 * this is load_profile(). */
Profile *load_runs(const char *const *paths, StudyKind study, const Progress *progress,
                   GError **error);

/* Loads all that is in the folders of `paths`, and stores the names and hot sources there. The
 * profile lacks the traced MPI calls, which take much memory and have no names of their own. */
Profile *load_and_store_names(const char *const *paths, const SourceSearch *search,
                              const Progress *progress, guint *source_count, GError **error);

/* The names that it would store for one input, without any source. */
GByteArray *load_names_file(const char *path, GError **error);

/* Makes it the profile's baseline, and copies its warnings. Does nothing if `paths` is NULL. */
gboolean load_baseline(Profile *profile, const char *const *paths, const Progress *progress,
                       GError **error);
