/* Keeps the latest totals at the end of a file, so that a kill loses less than a second.
 *
 * In a long run, totals are added to the file ever more rarely. What has gathered since then goes
 * after them as a provisional tail, which replaces the one before and so takes no more room. */
#pragma once

#include "collect/runtime/output/capture_file.h"

/* Start from all zeros. */
typedef struct {
    CaptureFile *file;
    long start; /* In the file. */
    bool was_removed;

    /* It is put together in memory, so that the file is without one for only a moment. */
    Buffer text;
    bool is_cut_short;
} Tail;

/* On a thread of the program, after each capture_file_reset(). From then on the tail is removed
 * before anything else is written to the file. */
void tail_attach(Tail *tail, CaptureFile *file);

/* The rest is for the writer thread. Makes `writer` ready for the records of a new tail. */
void tail_begin(Tail *tail, CaptureWriter *writer);

/* Writes out all that the file's own writer holds, and then the new tail. */
void tail_finish(Tail *tail, CaptureWriter *writer);

/* Whether there was a tail, and it has been removed since the last call. */
bool tail_take_removal(Tail *tail);
