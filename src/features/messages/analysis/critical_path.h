/* The chain of work and messages that decided when the run ended. It is found backwards from the
 * end: wherever its lane had to wait, it goes over to the lane that was waited for. */
#pragma once

#include "features/messages/analysis/tally.h"

typedef struct {
    double from;
    double to;
    LaneId lane; /* It need not be one that is kept. */
} PathSegment;

/* PathSegments in order of time, each beginning where the one before ends. */
GArray *critical_path_find(const Tally *tally);

/* An array with each lane's seconds on it. */
double *critical_path_seconds_by_lane(const Tally *tally, const GArray *path);
