/* Rewrites a capture file for a bundle: its modules and frames go to the shared table, and its
 * samples may be summed. Every other record stays as it is, known to this VProf or not. */
#pragma once

#include "import/formats.h"
#include "import/vprof/shared_stacks.h"

/* With a `detail` of 1 every sample is kept; sets `*has_summed` if not. NULL if the file is damaged
 * or cut off. */
GByteArray *capture_condense(const Input *input, SharedStacks *stacks, double detail,
                             gboolean *has_summed);
