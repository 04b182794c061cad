/* The callgrind format, for KCachegrind and callgrind_annotate. */
#pragma once

#include "query/call_tree.h"

/* The query must have samples. */
void callgrind_render(const Query *query, GString *output);
