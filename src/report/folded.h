/* Folded stacks, for flame graph tools: "main;solve;relax 42" on each line. */
#pragma once

#include "analysis/analysis.h"

void folded_render(const Analysis *analysis, GString *output);
