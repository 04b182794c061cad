/* The collector of the blocks that a program brackets by name. */
#pragma once

#include "collect/runtime/collector.h"

#include <stddef.h>

extern const Collector blocks_collector;

/* The name need not end with a NUL. An end without a beginning gets a notice. */
void blocks_begin(const char *name, size_t length);
void blocks_end(const char *name, size_t length);
