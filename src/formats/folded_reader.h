/* Reads folded stacks, the input of flame graph tools: "main;solve;relax 42" on each line. */
#pragma once

#include "formats/formats.h"

extern const Format folded_format;
