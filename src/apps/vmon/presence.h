/* A file that shows, to any host, that the process that made it is still running. A killed process
 * cannot remove it, and locks do not reach other hosts on every cluster file system. So on its own
 * host the process is looked up, and for other hosts the file is touched now and then. */
#pragma once

#include <glib.h>

typedef struct Presence Presence;

Presence *presence_begin(const char *path, GError **error);

/* Removes the file. */
void presence_end(Presence *presence);

/* Whether any file in the folder is a running process's. `own` tells the file system's time. */
gboolean presence_is_any_in(const char *folder, const Presence *own);
