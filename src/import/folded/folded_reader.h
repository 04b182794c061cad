/* Reads folded stacks, the input of flame graph tools: "main;solve;relax 42" on each line. */
#pragma once

#include "import/formats.h"

extern const Format folded_format;
