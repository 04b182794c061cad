/* Watches a running process and its descendants from outside, through /proc. */
#pragma once

#include <glib.h>
#include <sys/types.h>

/* The process's name, or NULL if there is no such process to watch. */
char *attach_check(pid_t pid, GError **error);

/* Returns when they have all ended, or at SIGINT, SIGTERM or SIGHUP. */
gboolean attach_watch(pid_t pid, const char *folder, guint64 run_id, GError **error);
