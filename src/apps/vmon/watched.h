/* One process that is watched from outside, and its procmon file. */
#pragma once

#include <glib.h>
#include <sys/types.h>

typedef struct Watched Watched;

/* `was_running` says that it started before the watching did. */
Watched *watched_new(pid_t pid, const char *folder, guint64 run_id, gboolean was_running);
void watched_free(Watched *watched);

/* Takes a reading. FALSE, with the file ended, once the process is gone. `age` is that of the
 * watching, in microseconds. */
gboolean watched_update(Watched *watched, guint64 age, gboolean flush);

/* FALSE if a write has failed. */
gboolean watched_check(const Watched *watched, GError **error);
