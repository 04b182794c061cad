/* A cost in two runs, and whether the difference means anything. */
#pragma once

#include "model/units.h"

/* In the unit of the metric. */
typedef struct {
    double before;
    double after;
    double sampling_error; /* Three standard deviations of the difference. */
    double noise;          /* A smaller difference says nothing. */
} Change;

static inline double change_difference(const Change *change)
{
    return change->after - change->before;
}

gboolean change_is_real(const Change *change);

/* "slower", "faster" or "noise"; marked for translation. */
const char *change_verdict(const Change *change);

/* As "+310 ms (+24.8%)". */
char *change_describe(const Change *change, Unit unit);

/* With its sign, also if that is a plus. */
char *change_format_signed(Unit unit, double difference);
