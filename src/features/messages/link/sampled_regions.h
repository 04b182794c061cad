/* A program marks no regions for our tracer, but its samples tell which routine it was in. */
#pragma once

#include "model/profile.h"

/* Gives each lane without regions the user's own routines, as far as its samples show them. */
void sampled_regions_add(Profile *profile);
