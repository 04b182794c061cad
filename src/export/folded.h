/* Folded stacks, for flame graph tools: "main;solve;relax 42" on each line. */
#pragma once

#include "query/call_tree.h"

void folded_render(const Query *query, GString *output);
