/* The steps of loading that need the names of the code. */
#pragma once

#include "model/profile.h"

void interpret_profile(Profile *profile);
