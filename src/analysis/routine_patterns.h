/* Chooses routines by shell patterns, such as "std::*,get_?". */
#pragma once

#include "model/code.h"

/* By function: whether it is left out, its cost going to its caller. Either list may be NULL, and
 * the result is NULL if both are. A C++ name matches with or without its parameters. */
gboolean *routine_patterns_hide(const Code *code, const char *included, const char *excluded);
