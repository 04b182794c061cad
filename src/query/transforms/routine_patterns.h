/* Charges routines to their callers, by shell patterns such as "std::*,get_?". A C++ name matches
 * with or without its parameters. A pattern that matches no full name is tried without the class or
 * module, and in any letter case. */
#pragma once

#include "query/transforms/transform.h"

extern const Transform routine_patterns_transform;

/* As "no recorded routine matches 'relax'", or NULL if each pattern matches in the run or its
 * baseline. Where the filter has no patterns, it is about those that were given to vmon. */
char *routine_patterns_describe_unmatched(const Profile *profile, const Filter *filter);

/* As filter_describe(), with a remark on the patterns that match nothing. */
char *routine_patterns_describe_filter(const Profile *profile, const Filter *filter);
