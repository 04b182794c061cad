/* One member's share of a run's files, and the bundles that it makes of them. */
#pragma once

#include "apps/merge/team.h"
#include "load/bundling.h"
#include "load/progress.h"

typedef struct {
    Profile *profile; /* For its warnings alone. */
    Inputs *inputs;
    guint capture_count; /* Those come first. */
} Share;

/* The arrays below hold GBytes. */

/* Every member lists the folders, and looks only at its own part of the list. */
Share *share_new(Team team, char **folders, GError **error);
void share_free(Share *share);

/* The files from `first` to before `end`, as parts of a merged file. One that cannot be read is a
 * warning. */
GPtrArray *share_bundle(Share *share, guint first, guint end, Detail detail,
                        const Progress *progress);

/* The warnings so far, as parts of a merged file. */
GPtrArray *share_list_left_out(const Share *share);

/* The paths of the stored names, each with its NUL. */
GPtrArray *share_list_names(const Share *share);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Share, share_free)
