/* The callgrind format, for KCachegrind and callgrind_annotate. */
#pragma once

#include "analysis/analysis.h"

/* The analysis must have samples. */
void callgrind_render(const Analysis *analysis, GString *output);
