/* Names the code that goes with a process's growth, by the samples that fell in page faults. */
#pragma once

#include "features/memory/growth.h"
#include "model/profile.h"

/* The line with the most such samples during the growth, not counting the system's libraries.
 * NULL if the samples are too few to tell. */
const Site *first_touch_find(const Profile *profile, const Process *process, const Growth *growth);
