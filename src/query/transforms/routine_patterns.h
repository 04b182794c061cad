/* Charges routines to their callers, by shell patterns such as "std::*,get_?". A C++ name matches
 * with or without its parameters. */
#pragma once

#include "query/transforms/transform.h"

extern const Transform routine_patterns_transform;
