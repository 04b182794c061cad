/* Finds what is missing from a run: ends of recordings, ranks, samples and children. */
#pragma once

#include "model/profile.h"

/* Warns, and marks the processes, so that nothing that is missing is taken for idleness. */
void completeness_check(Profile *profile);
