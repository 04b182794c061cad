/* Debug sections that are compressed with zstd, which elfutils reads only from 0.189 on, and only
 * if it was built to. */
#pragma once

#include <gelf.h>
#include <glib.h>

gboolean zstd_sections_are_in(Elf *elf);

/* The descriptor of a copy of the ELF file, in memory, in which they are plain. -1 if they are
 * damaged, or if VProf was built without libzstd. */
int zstd_sections_expand(Elf *elf);

gboolean zstd_sections_can_expand(void);
