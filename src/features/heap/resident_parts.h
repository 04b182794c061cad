/* Explains the gap between a process's live bytes and its resident memory. */
#pragma once

#include "features/heap/heap.h"

/* The resident memory is the first, less the next two, plus the rest but for the last. */
typedef enum {
    PART_LIVE,
    PART_UNTOUCHED,
    PART_SWAPPED,
    PART_KEPT,
    PART_STACK,
    PART_FILES,
    PART_SHARED,
    PART_OTHER,
    PART_REPEATED, /* Pages that are among the parts of several processes. */
    PART_RESIDENT,
    PART_COUNT,
} ResidentPart;

typedef struct {
    double bytes[PART_COUNT];

    /* Two lower bounds of the processes' resident memory together. Own shares are read only now and
     * then, and are too low around a fork or an exit. */
    double own_shares;
    double largest_resident;
} ResidentParts;

const char *resident_part_title(ResidentPart part);

/* With its sign, as "−12 MiB". NULL if it is too small to mention. */
char *resident_part_describe(const ResidentParts *parts, ResidentPart part);

/* Follows one process through time. */
typedef struct {
    const Process *process;
    Gauge counted; /* Its part of the sum: all that it has in memory, or its own share. */
    double highest_touched;
    double unexplained_then; /* At that highest level. */
} ResidentCourse;

ResidentCourse resident_course_new(const Query *query, const Process *process);

/* For each of the heap's levels, in order. Times count from the process's start. */
void resident_course_note(ResidentCourse *course, const Holding *heap, double time);
void resident_course_add(const ResidentCourse *course, const Holding *heap, double time,
                         ResidentParts *sum);

/* Summed over the processes that are there at `time`, which counts from the run's start. */
ResidentParts resident_parts_at(const Owners *owners, double time);

/* When the processes together have most in memory, if that is more than at `guess`. */
double resident_peak_time(const Query *query, double guess);

/* A filter of threads or routines leaves part of the heap out, and then there is no comparing. */
gboolean resident_parts_are_known(const Query *query);
