/* Makes a thread's series of the metrics "wall" and "blocked". The totals are the kernel's, and
 * samples only divide them. help/reference/waiting.md gives the method. */
#pragma once

#include "model/profile.h"

/* What the kernel has counted for a stretch that ends at `time`. All is in seconds. While a thread
 * waits for a CPU that counts as blocked, and a later stretch takes it back. */
typedef struct {
    double time;
    double cpu;
    double ready;
    double blocked;
    double look_period;
} ThreadTimes;

/* A thread was found blocked, and stayed so for the `length` seconds up to `time`. */
typedef struct {
    double time;
    double length;
    double weight; /* The time since the look before the first; 0 if it continues a sighting. */
    StackId stack;
    guint32 label;
} Sighting;

/* Both arrays are in the order of their times. The thread has all its CPU samples by now. */
void elapsed_series_add(Profile *profile, Process *process, Thread *thread, const GArray *times,
                        const GArray *sightings, double blur);

/* For CPU time of the process that is in no thread's stretches, such as the loader's. */
void elapsed_series_add_unseen(Profile *profile, Thread *thread, double time, double seconds);

/* The `blur` for a process: within so many seconds, its equal waits are joined. */
double elapsed_series_blur(const Process *process);
