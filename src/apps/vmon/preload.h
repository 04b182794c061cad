/* The environment that loads the collector into a program and into all that it starts. */
#pragma once

#include <glib.h>

/* Returns `environment` with the library of that name added, or frees it and returns NULL. */
GStrv preload_add_collector(GStrv environment, const char *name, GError **error);

/* Likewise, after the collector. */
GStrv preload_add_tracer(GStrv environment, GError **error);

/* Why the loader will not preload anything into this program, or NULL if it will. */
char *preload_find_obstacle(const char *program);
