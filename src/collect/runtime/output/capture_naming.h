/* Chooses and opens this process's capture file. For the writer thread.
 *
 * The first process gets STEM, or STEM.<rank> in a parallel job; all others STEM.<host>.<pid>.
 * A process that has called exec finds its own file again, and goes on in it. */
#pragma once

#include "collect/runtime/output/output_file.h"

/* True if the file is new, and so needs its header. */
bool capture_naming_open(OutputFile *file, const char *stem);

/* Renames an open file to STEM.RANK, unless another process of this run has that name. */
void capture_naming_move_to_rank(OutputFile *file, const char *stem, int32_t rank);
