/* Goes through a folder without libc. For the writer thread. */
#pragma once

#include <stdbool.h>

/* False if `visit` has returned false, which ends the visits. */
bool folder_visit(const char *path, bool (*visit)(const char *name, void *data), void *data);
