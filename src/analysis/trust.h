/* Checks a loaded run against itself, and warns wherever its numbers could mislead. */
#pragma once

#include "model/profile.h"

void trust_check(Profile *profile);
