/* Writes a run in Chrome's Trace Event format, which Perfetto and chrome://tracing open: each
 * thread's stacks over time, each process's memory, and a trace's calls, regions and messages. */
#pragma once

#include "query/query.h"

#include <stdio.h>

/* Fails only if nothing in the run has a time; the caller checks the stream. */
gboolean chrome_write(const Query *query, FILE *output, GError **error);
