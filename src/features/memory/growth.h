/* Tells a leak from a one-off allocation, a warm-up and a sawtooth, by a process's readings.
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
} Growth;

/* Looks at the readings between `from` and `to`. FALSE unless memory keeps growing to the end. */
gboolean growth_find(const Process *process, double from, double to, Growth *growth);
