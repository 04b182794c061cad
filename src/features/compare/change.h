/* A cost in two runs, and whether the difference means anything. */
#pragma once

#include "model/units.h"

#include <math.h>

/* Two runs of one program differ by some percent, however finely they are measured. */
#define CHANGE_RUN_TO_RUN_SHARE 0.05

/* In the unit of the metric. */
typedef struct {
    double before;
    double after;
    double error; /* Of measuring the difference; for samples, three standard deviations. */
    double noise; /* A smaller difference says nothing. */
} Change;

Change change_new(double before, double after, double error);

static inline gboolean change_is_recorded(const Change *change)
{
    return !isnan(change->before);
}

static inline double change_difference(const Change *change)
{
    return change->after - change->before;
}

gboolean change_is_real(const Change *change);

/* Whether it has grown by more than `share`, and by more than the error. */
gboolean change_exceeds(const Change *change, double share);

/* "slower", "faster" or "noise", and for bytes "larger" or "smaller"; marked for translation. */
const char *change_verdict(const Change *change, Unit unit);

/* As "The CPU time went from 1.25 s to 1.56 s: +310 ms (+24.8%)." */
char *change_tell(const Change *change, const char *title, Unit unit);

/* As "+310 ms (+24.8%)". */
char *change_describe(const Change *change, Unit unit);

/* With its sign, also if that is a plus. */
char *change_format_signed(Unit unit, double difference);
