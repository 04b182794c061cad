/* Completes the sizes that the kernel gives only in part, or only now and then. */
#pragma once

#include "model/profile.h"

/* Adds reserved huge pages to resident memory, and brings each process's own share up to date. */
void resident_sizes_complete(Profile *profile);
