/* Keeps the latest totals at the end of the flow file, so that a kill loses less than a second.
 *
 * In a long run, totals are added to the file ever more rarely. What has gathered since then goes
 * after them as a provisional tail, which replaces the one before and so takes no more room. It
 * begins with an image record, like the program after an exec, and needs nothing from the rest. */
#pragma once

#include "collect/runtime/output/capture_file.h"

/* On a thread of the program, after each capture_file_reset(). From then on the tail is removed
 * before anything else is written to the file. */
void tail_attach(CaptureFile *file);

/* The rest is for the writer thread. Returns where the new tail's records go; NULL if memory is
 * short. */
CaptureFile *tail_begin(void);

/* Writes out all that the file's own writer holds, and then the new tail. */
void tail_finish(void);

/* Whether there was a tail, and it has been removed since the last call. */
bool tail_take_removal(void);
