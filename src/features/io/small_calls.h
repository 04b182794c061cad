/* The findings about files that are read or written in pieces too small for a system call. */
#pragma once

#include "present/finding.h"

void small_calls_add_findings(const Query *query, GArray *findings);
