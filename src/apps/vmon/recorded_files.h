/* Tells the files of a recording from whatever else a folder holds. */
#pragma once

#include <glib.h>

/* Their names. */
GPtrArray *recorded_files_list(const char *path, guint at_most);
