/* Finds out whether vmon was started under a seccomp filter that forbids recording. */
#pragma once

#include "apps/vmon/options.h"

/* TRUE if the collector's system calls would get the program killed. */
gboolean sandbox_forbids_recording(const Options *options);
