/* Checks a loaded run against itself, and warns wherever its numbers could mislead. */
#pragma once

#include "query/query.h"

void quality_check(Profile *profile, const Query *whole);
