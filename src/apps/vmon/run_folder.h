/* Finds this run its place in the run folder, so that no other run is overwritten, split or mixed
 * in. All ranks of a job, and other jobs, may do so at once. */
#pragma once

#include "apps/vmon/job.h"
#include "apps/vmon/presence.h"

typedef struct {
    char *path; /* The folder itself, or a subfolder of it. */

    /* Of all ranks, only the one that has acted has these. */
    char *earlier;      /* Where it has moved an earlier run. */
    gboolean gives_way; /* The folder holds a run that is still going. */

    char *notes; /* A hidden folder about this run. */
    gboolean is_shared;
    Presence *presence;
} RunFolder;

/* `given` is NULL for a default folder. Moves `job` on to the first run that its rank has not taken
 * part in. */
RunFolder *run_folder_enter(const char *given, const char *program, Job *job, GError **error);

/* From then on, a later run may move this one. */
void run_folder_leave(RunFolder *folder);

/* Whether any process has written to it. */
gboolean run_folder_has_recording(const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunFolder, run_folder_leave)
