/* Finds the file behind a loaded module. For the writer thread. */
#pragma once

#include "format/format.h"

#include <limits.h>

/* Sets the module's size and date, and its path to the real, absolute one, kept in `path`.
 * Leaves it as it is if the file is gone. */
void module_file_identify(CaptureModule *module, char path[PATH_MAX]);
