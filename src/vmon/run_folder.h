/* Makes the run folder ready, so that an earlier run in it is neither overwritten nor mixed in. */
#pragma once

#include <glib.h>

/* Moves an earlier run's files into a subfolder, whose path is left in `*earlier`. All ranks of a
 * job may call this at once; one does the moving. */
gboolean run_folder_prepare(const char *path, guint64 run_id, char **earlier, GError **error);

/* Whether any process has written to it. */
gboolean run_folder_has_recording(const char *path);
