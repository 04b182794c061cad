/* How much has been sent and not yet received, over time. Unmatched messages are left out. */
#pragma once

#include "features/messages/analysis/tally.h"

typedef enum {
    MEASURE_MESSAGES,
    MEASURE_BYTES,
    MEASURE_WAITING, /* Only between pairs. */
    MEASURE_COUNT,
} Measure;

/* A level that changes in steps, within a tally's range. */
typedef struct {
    GArray *times;
    GArray *levels;      /* Floats; each holds from its time on. */
    GArray *block_peaks; /* Likewise. */
    double peak;
    double peak_time;
    double integral;
} Steps;

/* Arrays of Steps: one for all messages, or one for the receiver in each row. */
GPtrArray *pending_in_all(const Tally *tally, Measure measure);
GPtrArray *pending_by_receiver(const Tally *tally, Measure measure);

double steps_level_at(const Steps *steps, double time);
double steps_peak_between(const Steps *steps, double from, double to);

/* For the command line; not translated. */
const char *measure_name(Measure measure);
const char *measure_title(Measure measure);
Unit measure_unit(Measure measure);
