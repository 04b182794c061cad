/* OpenMP's parallel regions, and the spans that a trigger has measured. */
#pragma once

#include "model/code.h"

/* Each tally holds what has been added since the one before. */

typedef struct {
    double time; /* Since the process started. */
    FrameId place;
    double entries;
    double seconds;
    double outermost_seconds; /* The part that was not within another region. */
    double imbalance_seconds; /* By which even shares of work would have shortened it. */
    gboolean has_tasks;
} RegionTally;

typedef struct {
    double time;
    FrameId place;
    guint32 number; /* In its team. */
    guint32 tid;    /* Of the latest thread to have that number. */
    double entries;
    double work_seconds;
    double work_cpu_seconds;
} MemberTally;

typedef struct {
    double time;
    const char *name; /* Of the trigger, or empty for the whole run. */
    gboolean is_found;
    double entries;
    double seconds;
} TriggerTally;

typedef struct {
    double time;
    guint32 tid;
    const char *event;
    gboolean is_time; /* The value is then in seconds. */
    double value;
} CountTally;
