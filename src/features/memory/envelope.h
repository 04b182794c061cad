/* A gauge of one or many processes, cut into equal spans of time. Peaks are never lost. */
#pragma once

#include "model/process.h"

/* All three are NAN where no process was alive. */
typedef struct {
    double lowest;
    double highest;
    double sum; /* Of the processes' values in the middle of the span. */
} EnvelopeSpan;

typedef struct {
    Gauge gauge;
    Gauge summed;
    double from; /* Seconds since the run started. */
    double to;
    guint count;
    EnvelopeSpan spans[];
} Envelope;

/* Free it with g_free(). */
Envelope *envelope_new(Gauge gauge, Gauge summed, double from, double to, guint count);
void envelope_add(Envelope *envelope, const Process *process);

/* 0 if it is empty. */
double envelope_highest(const Envelope *envelope);
double envelope_highest_sum(const Envelope *envelope);
