/* Which code is hot, before any of it is named. */
#pragma once

#include "model/profile.h"

/* By frame: the share of the samples that have it on their stack, in the metric of the processor
 * that gives it the most. Of a very large run it is an estimate. */
double *frame_shares_of(const Profile *profile);
