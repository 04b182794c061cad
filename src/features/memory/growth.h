/* Tells a leak from a one-off allocation, a warm-up and a sawtooth.
 * help/reference/findings.md gives the method. */
#pragma once

#include "model/process.h"

enum {
    GROWTH_FEWEST_READINGS = 8,
};

typedef struct {
    double from; /* Seconds since the process started. */
    double to;
    double bytes_per_second;
    double final_bytes;
} Growth;

/* Bytes against the time since the process started. It is read at the process's readings. */
typedef struct {
    const Process *process;
    double (*bytes_at)(gconstpointer data, double time);
    gconstpointer data;
} Curve;

/* Looks at the time between `from` and `to`. FALSE unless the bytes keep growing to the end. */
gboolean growth_find_in(const Curve *curve, double from, double to, Growth *growth);

/* Likewise, in the memory that the kernel has given to the process. */
gboolean growth_find(const Process *process, double from, double to, Growth *growth);
