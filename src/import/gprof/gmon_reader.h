/* Reads gmon.out, which a program compiled with -pg leaves for gprof: a histogram of addresses, and
 * the number of calls from each place to each routine. */
#pragma once

#include "import/formats.h"

extern const Format gmon_format;
