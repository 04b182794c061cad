/* Warns where a metric's threshold has given too few samples or too many, and suggests another. */
#pragma once

#include "query/query.h"

void threshold_check(Profile *profile, const Query *whole);
