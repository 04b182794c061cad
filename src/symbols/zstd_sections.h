/* Debug sections that are compressed with zstd, which elfutils reads only from 0.189 on, and only
 * if it was built to. */
#pragma once

#include <glib.h>

gboolean zstd_sections_are_in(int descriptor);

/* The descriptor of a copy of the ELF file, in memory, in which they are plain. -1 if they are
 * damaged, or if VProf was built without libzstd. */
int zstd_sections_expand(int descriptor);

gboolean zstd_sections_can_expand(void);
