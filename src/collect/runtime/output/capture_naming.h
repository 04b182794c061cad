/* Chooses and opens this process's capture file. For the writer thread.
 *
 * The first process gets STEM, or STEM.<rank> in a parallel job; all others STEM.<host>.<pid>.
 * A process that has called exec finds its own file again, and goes on in it. */
#pragma once

#include "collect/runtime/output/output_file.h"

typedef enum {
    NAMING_NOT_OPENED,
    NAMING_OPENED_NEW, /* It needs its header. */
    NAMING_OPENED_AGAIN,
} NamingResult;

/* The file that the process had before an exec, or else the first process's, if that is free. */
NamingResult capture_naming_open_first(OutputFile *file, const char *stem);

/* STEM.<host>.<pid>. A failure is warned of. */
NamingResult capture_naming_open_other(OutputFile *file, const char *stem);

/* Renames an open file to STEM.RANK, unless another process of this run has that name. */
void capture_naming_move_to_rank(OutputFile *file, const char *stem, int32_t rank);
