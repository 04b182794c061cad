/* Warns where an event's threshold has given too few samples or too many, and suggests another. */
#pragma once

#include "model/profile.h"

void threshold_check(Profile *profile);
